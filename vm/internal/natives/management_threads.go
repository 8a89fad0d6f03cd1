package natives

import (
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

const threadInfoClass = "java/lang/management/ThreadInfo"

// Measuring costs nothing here, so the switches only keep the state that Java checks.
var cpuTimeDisabled, allocationDisabled atomic.Bool

func init() {
	register("sun/management/VMManagementImpl", table{
		"isThreadContentionMonitoringEnabled": returning(obj.Bool(false)),
		"isThreadCpuTimeEnabled":              func(*rt.Thread, rt.Args) obj.Value { return obj.Bool(!cpuTimeDisabled.Load()) },
		"isThreadAllocatedMemoryEnabled":      func(*rt.Thread, rt.Args) obj.Value { return obj.Bool(!allocationDisabled.Load()) },
		"getLiveThreadCount":                  func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Int(int32(len(visibleSnapshots(t, 0)))) },
		"getDaemonThreadCount":                countDaemons,
		"getTotalThreadCount":                 func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(t.VM.ThreadCounts.Started()) },
		"getPeakThreadCount":                  func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Int(int32(t.VM.ThreadCounts.Peak())) },
	})
	natives := table{
		"getThreads": func(t *rt.Thread, _ rt.Args) obj.Value { return threadObjects(t, visibleSnapshots(t, 0)) },
		"getThreadInfo1": func(t *rt.Thread, a rt.Args) obj.Value {
			details := withStacks
			if a.Int(1) == 0 {
				details = 0
			}
			for i, s := range selectThreads(visibleSnapshots(t, details), a.Ref(0)) {
				t.SetElement(a.Ref(2), i, s.info(t, a.Int(1), false))
			}
			return obj.Void
		},
		"dumpThreads0":                  dumpThreadInfo,
		"findDeadlockedThreads0":        findDeadlocked(false),
		"findMonitorDeadlockedThreads0": findDeadlocked(true),
		"resetPeakThreadCount0": func(t *rt.Thread, _ rt.Args) obj.Value {
			t.VM.ThreadCounts.ResetPeak()
			return obj.Void
		},
		"getTotalThreadAllocatedMemory":    returning(obj.Long(unknownAmount)),
		"setThreadCpuTimeEnabled0":         disabling(&cpuTimeDisabled),
		"setThreadAllocatedMemoryEnabled0": disabling(&allocationDisabled),
	}
	for name, measure := range map[string]func(*threadSnapshot) int64{
		"getThreadTotalCpuTime":    func(s *threadSnapshot) int64 { return cpuTime(s.nativeID, totalClock) },
		"getThreadUserCpuTime":     func(s *threadSnapshot) int64 { return cpuTime(s.nativeID, userClock) },
		"getThreadAllocatedMemory": func(s *threadSnapshot) int64 { return s.allocated },
	} {
		natives[name+"0"], natives[name+"1"] = measureOne(measure), measureMany(measure)
	}
	register("sun/management/ThreadImpl", natives)
}

func disabling(disabled *atomic.Bool) rt.Native {
	return func(_ *rt.Thread, a rt.Args) obj.Value {
		disabled.Store(!a.Bool(0))
		return obj.Void
	}
}

func visibleSnapshots(t *rt.Thread, details detail) []*threadSnapshot {
	return slices.DeleteFunc(snapshotThreads(t, details), func(s *threadSnapshot) bool { return s.hidden })
}

// selectThreads gives nil for an id that no thread has.
func selectThreads(all []*threadSnapshot, ids obj.Ref) []*threadSnapshot {
	byID := map[int64]*threadSnapshot{}
	for _, s := range all {
		byID[s.id] = s
	}
	selected := make([]*threadSnapshot, ids.Len())
	for i, id := range obj.Elements[int64](ids) {
		selected[i] = byID[id]
	}
	return selected
}

func threadObjects(t *rt.Thread, all []*threadSnapshot) obj.Value {
	return rt.NewArrayOf(t, "java/lang/Thread", all, func(s *threadSnapshot) obj.Ref { return s.object }).Value()
}

func countDaemons(t *rt.Thread, _ rt.Args) obj.Value {
	daemons := slices.DeleteFunc(visibleSnapshots(t, 0), func(s *threadSnapshot) bool { return !t.CallMethod(s.object, "isDaemon", "()Z").Bool() })
	return obj.Int(int32(len(daemons)))
}

func findDeadlocked(monitorsOnly bool) rt.Native {
	return func(t *rt.Thread, _ rt.Args) obj.Value {
		if cycles := deadlocks(snapshotThreads(t, 0), monitorsOnly); cycles != nil {
			return threadObjects(t, slices.Concat(cycles...))
		}
		return obj.Null.Value()
	}
}

func dumpThreadInfo(t *rt.Thread, a rt.Args) obj.Value {
	details := withStacks
	if a.Bool(2) {
		details |= withSynchronizers
	}
	all := visibleSnapshots(t, details)
	if a.Ref(0) != obj.Null {
		all = selectThreads(all, a.Ref(0))
	}
	return rt.NewArrayOf(t, threadInfoClass, all, func(s *threadSnapshot) obj.Ref { return s.info(t, a.Int(3), a.Bool(1)) }).Value()
}

// info makes a ThreadInfo. A negative depth means the whole stack.
func (s *threadSnapshot) info(t *rt.Thread, depth int32, withMonitors bool) obj.Ref {
	const statusInNative = 0x400000
	if s == nil {
		return obj.Null
	}
	frames, status, owner := s.frames, s.status, obj.Null
	if depth >= 0 {
		frames = frames[:min(int(depth), len(frames))]
	}
	if s.inNative {
		status |= statusInNative
	}
	if s.owner != nil {
		owner = s.owner.object
	}
	held := slices.DeleteFunc(slices.Clone(s.monitors), func(m heldMonitor) bool { return !withMonitors || m.depth >= len(frames) })
	monitors := rt.NewArrayOf(t, classfile.ObjectClass, held, func(m heldMonitor) obj.Ref { return m.object })
	depths := t.NewArray(t.ArrayOf(meta.Primitive('I')), len(held))
	for i, m := range held {
		obj.Elements[int32](depths)[i] = int32(m.depth)
	}
	unknown := obj.Long(unknownAmount) // blocking and waiting are neither counted nor timed
	return t.Construct(threadInfoClass,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		s.object.Value(), obj.Int(int32(status)), s.awaited.Value(), owner.Value(), unknown, unknown, unknown, unknown,
		reflection.NewStackTrace(t, frames).Value(), monitors.Value(), depths.Value(), t.NewRefs(t.VM.Known.Object, s.synchronizers).Value())
}

// The kinds of a thread's CPU clock, as Linux encodes them in a clock id.
const (
	userClock  = 5
	totalClock = 6
)

func cpuTime(nativeID, kind int32) int64 {
	var now unix.Timespec
	if unix.ClockGettime(^nativeID<<3|kind, &now) != nil {
		return unknownAmount
	}
	return now.Nano()
}

// measureOne takes an id of 0 for the current thread.
func measureOne(measure func(*threadSnapshot) int64) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		if a.Long(0) == 0 {
			return obj.Long(measure(snapshotThread(t, t, 0)))
		}
		for _, s := range visibleSnapshots(t, 0) {
			if s.id == a.Long(0) {
				return obj.Long(measure(s))
			}
		}
		return obj.Long(unknownAmount)
	}
}

func measureMany(measure func(*threadSnapshot) int64) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		for i, s := range selectThreads(visibleSnapshots(t, 0), a.Ref(0)) {
			if s != nil {
				obj.Elements[int64](a.Ref(1))[i] = measure(s)
			}
		}
		return obj.Void
	}
}
