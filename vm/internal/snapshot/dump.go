package snapshot

import (
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

var statusNames = map[rt.Status]string{
	0: "NEW", rt.Terminated: "TERMINATED", rt.Runnable: "RUNNABLE",
	rt.BlockedOnMonitor: "BLOCKED (on object monitor)", rt.Sleeping: "TIMED_WAITING (sleeping)",
	rt.InWait: "WAITING (on object monitor)", rt.InTimedWait: "TIMED_WAITING (on object monitor)",
	rt.Parked: "WAITING (parking)", rt.TimedParked: "TIMED_WAITING (parking)",
}

var waitPhrases = [...]string{entering: "waiting to lock", inWait: "waiting on", parked: "parking to wait for "}

var activityNames = map[layout.Activity]string{
	layout.Running: "runnable", layout.EnteringMonitor: "waiting for monitor entry",
	layout.AwaitingCondition: "waiting on condition", layout.InObjectWait: "in Object.wait()",
}

// Dump has the layout of HotSpot's thread dumps.
func Dump(t *rt.Thread, withSynchronizers bool) string {
	defer t.Release(t.Mark())
	details := Stacks
	if withSynchronizers {
		details |= Synchronizers
	}
	all := Threads(t, details)
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nFull thread dump %s (%s):\n\n",
		time.Now().Format(time.DateTime), config.VMName, t.VM.JDK.FullVersion)
	for _, s := range all {
		s.print(t, &out)
		if withSynchronizers {
			s.printSynchronizers(&out)
		}
	}
	cycles := Deadlocks(all, false)
	for _, cycle := range cycles {
		printDeadlock(t, &out, cycle)
	}
	if len(cycles) == 1 {
		out.WriteString("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		fmt.Fprintf(&out, "Found %d deadlocks.\n\n", len(cycles))
	}
	return classfile.ToUTF8(out.String())
}

func printDeadlock(t *rt.Thread, out *strings.Builder, cycle []*Thread) {
	out.WriteString("Found one Java-level deadlock:\n=============================\n")
	for _, s := range cycle {
		address, class := uintptr(s.Awaited.Oop()), meta.TypeOf(s.Awaited)
		wait := fmt.Sprintf("for ownable synchronizer %#016x, (a %s)", address, class)
		if s.wait == entering {
			wait = fmt.Sprintf("to lock monitor %#016x (object %#016x, a %s)",
				uintptr(*s.Awaited.Oop().Mark()&^layout.LockMask), address, class)
		}
		fmt.Fprintf(out, "\"%s\":\n  waiting %s,\n  which is held by \"%s\"\n\n", s.name(t), wait, s.Owner.name(t))
	}
	out.WriteString("Java stack information for the threads listed above:\n" +
		"===================================================\n")
	for _, s := range cycle {
		fmt.Fprintf(out, "\"%s\":\n", s.name(t))
		s.printFrames(out)
	}
	out.WriteByte('\n')
}

func (s *Thread) printSynchronizers(out *strings.Builder) {
	out.WriteString("   Locked ownable synchronizers:\n")
	if len(s.Synchronizers) == 0 {
		out.WriteString("\t- None\n")
	}
	for _, held := range s.Synchronizers {
		fmt.Fprintf(out, "\t- %s\n", describeLock(held))
	}
	out.WriteByte('\n')
}

func (s *Thread) name(t *rt.Thread) string {
	return obj.StringOf(t.VM.Known.ThreadName.Get(t, s.Object).Ref())
}

func (s *Thread) print(t *rt.Thread, out *strings.Builder) {
	daemon, holder := "", t.VM.Known.ThreadHolder.Get(t, s.Object).Ref()
	if holder == obj.Null { // still being attached
		return
	}
	if t.Get(holder, "daemon").Bool() {
		daemon = "daemon "
	}
	fmt.Fprintf(out, "\"%s\" #%d [%d] %sprio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs "+
		"tid=%#016x nid=%d %s  [0x0000000000000000]\n",
		s.name(t), s.ID, s.NativeID, daemon, t.Get(holder, "priority").Int(), max(s.CPUTime(TotalClock), 0).Seconds()*1000,
		s.age.Seconds(), uintptr(s.address), s.NativeID, activityNames[s.activity])
	fmt.Fprintf(out, "   java.lang.Thread.State: %s\n", statusNames[s.Status])
	s.printFrames(out)
	out.WriteByte('\n')
}

func (s *Thread) printFrames(out *strings.Builder) {
	for depth, at := range s.Frames {
		fmt.Fprintf(out, "\tat %s.%s(%s)\n", at.Method.Class.ExternalName(), at.Method.Name, sourceOf(at))
		if depth == 0 && s.wait != notWaiting {
			fmt.Fprintf(out, "\t- %s %s\n", waitPhrases[s.wait], describeLock(s.Awaited))
		}
		for _, held := range s.Monitors {
			if held.Depth == depth {
				fmt.Fprintf(out, "\t- locked %s\n", describeLock(held.Object))
			}
		}
	}
}

func sourceOf(at meta.Location) string {
	c, module := at.Method.Class, ""
	if c.Module.Name != "" {
		module = strings.TrimSuffix(c.Module.Name+"@"+c.Module.Version, "@") + "/"
	}
	switch file, line := at.Method.Pool.SourceFile(), at.Method.Line(at.BCI); {
	case at.Method.IsNative():
		return module + "Native Method"
	case file == "":
		return module + "Unknown Source"
	case line < 0:
		return module + file
	default:
		return fmt.Sprintf("%s%s:%d", module, file, line)
	}
}

func describeLock(object obj.Ref) string {
	return fmt.Sprintf("<%#016x> (a %s)", uintptr(object.Oop()), meta.TypeOf(object).ExternalName())
}
