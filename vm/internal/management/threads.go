package management

import (
	"slices"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/snapshot"
)

const threadInfoClass = "java/lang/management/ThreadInfo"

// Measuring costs nothing here, so the switches only keep the state that Java checks.
var cpuTimeDisabled, allocationDisabled atomic.Bool

func addThreads(all table) {
	all.Add("sun/management/VMManagementImpl", table{
		"isThreadContentionMonitoringEnabled": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Bool(t.VM.ThreadCounts.TimeContention.Load())
		},
		"isThreadCpuTimeEnabled": func(*rt.Thread, rt.Args) obj.Value { return obj.Bool(!cpuTimeDisabled.Load()) },
		"isThreadAllocatedMemoryEnabled": func(*rt.Thread, rt.Args) obj.Value {
			return obj.Bool(!allocationDisabled.Load())
		},
		"getLiveThreadCount": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Int(int32(len(visibleSnapshots(t, 0))))
		},
		"getDaemonThreadCount": countDaemons,
		"getTotalThreadCount": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Long(t.VM.ThreadCounts.Started())
		},
		"getPeakThreadCount": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Int(int32(t.VM.ThreadCounts.Peak()))
		},
	})
	natives := table{
		"getThreads": func(t *rt.Thread, _ rt.Args) obj.Value { return threadObjects(t, visibleSnapshots(t, 0)) },
		"getThreadInfo1": func(t *rt.Thread, a rt.Args) obj.Value {
			details := snapshot.Stacks
			if a.Int(1) == 0 {
				details = 0
			}
			for i, s := range selectThreads(visibleSnapshots(t, details), a.Ref(0)) {
				t.SetElement(a.Ref(2), i, threadInfo(t, s, a.Int(1), false))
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
		"getTotalThreadAllocatedMemory": totalAllocated,
		"setThreadContentionMonitoringEnabled0": func(t *rt.Thread, a rt.Args) obj.Value {
			t.VM.ThreadCounts.TimeContention.Store(a.Bool(0))
			return obj.Void
		},
		"resetContentionTimes0":            resetContentionTimes,
		"setThreadCpuTimeEnabled0":         disabling(&cpuTimeDisabled),
		"setThreadAllocatedMemoryEnabled0": disabling(&allocationDisabled),
	}
	for name, measure := range map[string]func(*snapshot.Thread) int64{
		"getThreadTotalCpuTime":    func(s *snapshot.Thread) int64 { return int64(s.CPUTime(snapshot.TotalClock)) },
		"getThreadUserCpuTime":     func(s *snapshot.Thread) int64 { return int64(s.CPUTime(snapshot.UserClock)) },
		"getThreadAllocatedMemory": func(s *snapshot.Thread) int64 { return s.Allocated },
	} {
		natives[name+"0"], natives[name+"1"] = measureOne(measure), measureMany(measure)
	}
	all.Add("sun/management/ThreadImpl", natives)
}

func disabling(disabled *atomic.Bool) rt.Native {
	return func(_ *rt.Thread, a rt.Args) obj.Value {
		disabled.Store(!a.Bool(0))
		return obj.Void
	}
}

func visibleSnapshots(t *rt.Thread, details snapshot.Detail) []*snapshot.Thread {
	return slices.DeleteFunc(snapshot.Threads(t, details), func(s *snapshot.Thread) bool { return s.Hidden })
}

// selectThreads gives nil for an id that no thread has.
func selectThreads(all []*snapshot.Thread, ids obj.Ref) []*snapshot.Thread {
	byID := map[int64]*snapshot.Thread{}
	for _, s := range all {
		byID[s.ID] = s
	}
	selected := make([]*snapshot.Thread, ids.Len())
	for i, id := range obj.Elements[int64](ids) {
		selected[i] = byID[id]
	}
	return selected
}

func threadObjects(t *rt.Thread, all []*snapshot.Thread) obj.Value {
	return rt.NewArrayOf(t, "java/lang/Thread", all, func(s *snapshot.Thread) obj.Ref { return s.Object }).Value()
}

func countDaemons(t *rt.Thread, _ rt.Args) obj.Value {
	daemons := slices.DeleteFunc(visibleSnapshots(t, 0), func(s *snapshot.Thread) bool {
		return !t.CallMethod(s.Object, "isDaemon", "()Z").Bool()
	})
	return obj.Int(int32(len(daemons)))
}

func findDeadlocked(monitorsOnly bool) rt.Native {
	return func(t *rt.Thread, _ rt.Args) obj.Value {
		if cycles := snapshot.Deadlocks(snapshot.Threads(t, 0), monitorsOnly); cycles != nil {
			return threadObjects(t, slices.Concat(cycles...))
		}
		return obj.Null.Value()
	}
}

func dumpThreadInfo(t *rt.Thread, a rt.Args) obj.Value {
	details := snapshot.Stacks
	if a.Bool(2) {
		details |= snapshot.Synchronizers
	}
	all := visibleSnapshots(t, details)
	if a.Ref(0) != obj.Null {
		all = selectThreads(all, a.Ref(0))
	}
	return rt.NewArrayOf(t, threadInfoClass, all, func(s *snapshot.Thread) obj.Ref {
		return threadInfo(t, s, a.Int(3), a.Bool(1))
	}).Value()
}

// threadInfo makes a ThreadInfo. A negative depth means the whole stack.
func threadInfo(t *rt.Thread, s *snapshot.Thread, depth int32, withMonitors bool) obj.Ref {
	const statusInNative = 0x400000
	if s == nil {
		return obj.Null
	}
	frames, status, owner := s.Frames, s.Status, obj.Null
	if depth >= 0 {
		frames = frames[:min(int(depth), len(frames))]
	}
	if s.InNative {
		status |= statusInNative
	}
	if s.Owner != nil {
		owner = s.Owner.Object
	}
	held := slices.DeleteFunc(slices.Clone(s.Monitors), func(m snapshot.HeldMonitor) bool {
		return !withMonitors || m.Depth >= len(frames)
	})
	monitors := rt.NewArrayOf(t, classfile.ObjectClass, held, func(m snapshot.HeldMonitor) obj.Ref { return m.Object })
	depths := t.NewArray(t.ArrayOf(meta.Primitive('I')), len(held))
	for i, m := range held {
		obj.Elements[int32](depths)[i] = int32(m.Depth)
	}
	timed := func(spells rt.Spells) obj.Value {
		if !t.VM.ThreadCounts.TimeContention.Load() {
			return obj.Long(unknownAmount)
		}
		return obj.Long(spells.Time.Milliseconds())
	}
	blocked, waited := s.Contention.Blocked, s.Contention.Waited
	return t.Construct(threadInfoClass,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"+
			"[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		s.Object.Value(), obj.Int(int32(status)), s.Awaited.Value(), owner.Value(),
		obj.Long(blocked.Count), timed(blocked), obj.Long(waited.Count), timed(waited),
		reflection.NewStackTrace(t, frames).Value(), monitors.Value(), depths.Value(),
		t.NewRefs(t.VM.Known.Object, s.Synchronizers).Value())
}

// measureOne takes an id of 0 for the current thread.
func measureOne(measure func(*snapshot.Thread) int64) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		if a.Long(0) == 0 {
			return obj.Long(measure(snapshot.Of(t, t, 0)))
		}
		for _, s := range visibleSnapshots(t, 0) {
			if s.ID == a.Long(0) {
				return obj.Long(measure(s))
			}
		}
		return obj.Long(unknownAmount)
	}
}

func measureMany(measure func(*snapshot.Thread) int64) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		for i, s := range selectThreads(visibleSnapshots(t, 0), a.Ref(0)) {
			if s != nil {
				obj.Elements[int64](a.Ref(1))[i] = measure(s)
			}
		}
		return obj.Void
	}
}

var mostAllocated atomic.Int64

// totalAllocated never falls, although a thread that is ending can be missed.
func totalAllocated(t *rt.Thread, _ rt.Args) obj.Value {
	total := t.VM.ThreadCounts.EndedAllocated.Load()
	t.AtSafepoint("TotalAllocated", func() {
		for _, other := range t.VM.Threads() {
			total += snapshot.AllocatedBytes(other)
		}
		mostAllocated.Store(max(total, mostAllocated.Load()))
	})
	return obj.Long(mostAllocated.Load())
}

// resetContentionTimes takes an id of 0 for all threads.
func resetContentionTimes(t *rt.Thread, a rt.Args) obj.Value {
	t.AtSafepoint("ResetContention", func() {
		for _, other := range t.VM.Threads() {
			if a.Long(0) == 0 || other.Java.Carrier != 0 && t.VM.Known.ThreadID.Get(t, other.Object()).Long() == a.Long(0) {
				other.Contention.Blocked.Time, other.Contention.Waited.Time = 0, 0
			}
		}
	})
	return obj.Void
}
