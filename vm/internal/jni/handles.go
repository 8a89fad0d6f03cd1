package jni

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// maxLocalCapacity is HotSpot's. A thread has room for far more, whatever was asked for.
const maxLocalCapacity = 1 << 16

type localFrame struct {
	mark     rt.HandleMark
	previous *localFrame
}

func (e *env) dropFrames(keep *localFrame) {
	for e.frames != keep && e.frames != nil {
		dropped := e.frames
		e.frames = dropped.previous
		free(layout.AddressOf(dropped))
	}
}

func ensureLocalCapacity(_ *rt.Thread, a *arguments) obj.Value {
	if capacity := a.int(); capacity < 0 || capacity > maxLocalCapacity {
		return obj.Int(statusError)
	}
	return obj.Int(0)
}

func pushLocalFrame(t *rt.Thread, a *arguments) obj.Value {
	outcome := ensureLocalCapacity(t, a)
	if outcome.Int() == 0 {
		e, frame := envOf(t), layout.At[localFrame](malloc(t, layout.SizeOf[localFrame]()))
		*frame, e.frames = localFrame{t.Mark(), e.frames}, frame
	}
	return outcome
}

func popLocalFrame(t *rt.Thread, a *arguments) obj.Value {
	survivor := a.ref().Oop()
	if e := envOf(t); e.frames != nil {
		t.Release(e.frames.mark)
		e.dropFrames(e.frames.previous)
	}
	return t.Local(survivor).Value()
}

func newLocalRef(_ *rt.Thread, a *arguments) obj.Value      { return a.ref().Value() }
func newGlobalRef(_ *rt.Thread, a *arguments) obj.Value     { return theVM.NewGlobal(a.ref()).Value() }
func newWeakGlobalRef(_ *rt.Thread, a *arguments) obj.Value { return theVM.NewWeak(a.ref()).Value() }

func deleteLocalRef(t *rt.Thread, a *arguments) obj.Value {
	t.DeleteLocal(a.handle())
	return obj.Void
}

func deleteGlobalRef(_ *rt.Thread, a *arguments) obj.Value {
	theVM.DeleteHandle(a.handle())
	return obj.Void
}

func isSameObject(_ *rt.Thread, a *arguments) obj.Value { return obj.Bool(a.ref().Same(a.ref())) }

// refTypes maps a handle's tag to its jobjectRefType. 0 is JNIInvalidRefType.
var refTypes = [4]int32{thread.LocalHandle: 1, thread.GlobalHandle: 2, thread.WeakHandle: 3}

func getObjectRefType(_ *rt.Thread, a *arguments) obj.Value {
	if ref := a.handle(); ref != obj.Null {
		return obj.Int(refTypes[ref.Kind()])
	}
	return obj.Int(0)
}
