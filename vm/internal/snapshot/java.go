package snapshot

import (
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/vthread"
)

// ForJava makes the jdk.internal.vm.ThreadSnapshot of a platform or a virtual thread, or returns null if it has ended.
func ForJava(t *rt.Thread, object obj.Ref) obj.Ref {
	var (
		s       *Thread
		carrier obj.Ref
	)
	virtual := t.IsA(object, "java/lang/VirtualThread")
	t.AtSafepoint("ThreadSnapshot", func() {
		for _, other := range t.VM.Threads() {
			if other.Object().Same(object) {
				s = Of(t, other, Stacks)
			} else if other.Current().Same(object) {
				s, carrier = Of(t, other, 0), t.Local(other.Java.Carrier)
				s.addFrames(t, other, other.Frames())
			}
		}
		if s == nil && virtual {
			s = &Thread{Awaited: t.Get(object, "parkBlocker").Ref(), wait: parked}
			s.addFrames(t, nil, vthread.FrozenFrames(t, meta.TypeOf(object).Field("cont").Get(t, object).Ref()))
		}
	})
	if s == nil {
		return obj.Null
	}
	if virtual {
		state := t.Get(t.CallMethod(object, "getState", "()Ljava/lang/Thread$State;").Ref(), "ordinal").Int()
		s.Status = [...]rt.Status{0, rt.Runnable, rt.BlockedOnMonitor, rt.Parked, rt.TimedParked, rt.Terminated}[state]
	}
	return s.toJava(t, object, carrier)
}

func (s *Thread) toJava(t *rt.Thread, object, carrier obj.Ref) obj.Ref {
	const className, lockClass = "jdk/internal/vm/ThreadSnapshot", "jdk/internal/vm/ThreadSnapshot$ThreadLock"
	blockerTypes := [...]int32{parked: 0, entering: 1, inWait: 2}
	locks := rt.NewArrayOf(t, lockClass, s.Monitors, func(held HeldMonitor) obj.Ref {
		lock := t.New(t.BootClass(lockClass))
		meta.SetField(lock, "depth", obj.Int(int32(held.Depth)))
		meta.SetField(lock, "obj", held.Object.Value())
		return lock
	})
	result := t.New(t.BootClass(className))
	meta.SetField(result, "name", t.VM.Known.ThreadName.Get(t, object))
	meta.SetField(result, "threadStatus", obj.Int(int32(s.Status)))
	meta.SetField(result, "carrierThread", carrier.Value())
	meta.SetField(result, "stackTrace", reflection.NewStackTrace(t, s.Frames).Value())
	meta.SetField(result, "locks", locks.Value())
	meta.SetField(result, "blockerTypeOrdinal", obj.Int(blockerTypes[s.wait]))
	meta.SetField(result, "blockerObject", s.Awaited.Value())
	return result
}
