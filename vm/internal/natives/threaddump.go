package natives

import (
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/classfile"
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

// threadDump has the layout of HotSpot's.
func threadDump(t *rt.Thread) string {
	all := snapshotThreads(t, withStacks)
	var out strings.Builder
	fmt.Fprintf(&out, "%s\nFull thread dump %s (%s):\n\n", time.Now().Format(time.DateTime), vmName, t.VM.JDK.Version)
	for _, s := range all {
		s.print(t, &out)
	}
	cycles := deadlocks(all, false)
	for _, cycle := range cycles {
		out.WriteString("Found one Java-level deadlock:\n=============================\n")
		for _, s := range cycle {
			fmt.Fprintf(&out, "\"%s\":\n  %s %s,\n  which is held by \"%s\"\n\n", s.name(t), waitPhrases[s.wait], describeLock(s.awaited), s.owner.name(t))
		}
	}
	if len(cycles) == 1 {
		out.WriteString("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		fmt.Fprintf(&out, "Found %d deadlocks.\n\n", len(cycles))
	}
	return classfile.ToUTF8(out.String())
}

func (s *threadSnapshot) name(t *rt.Thread) string {
	return obj.StringOf(t.VM.Known.ThreadName.Get(t, s.object).Ref())
}

func (s *threadSnapshot) print(t *rt.Thread, out *strings.Builder) {
	daemon, holder := "", t.VM.Known.ThreadHolder.Get(t, s.object).Ref()
	if holder == obj.Null { // still being attached
		return
	}
	if t.Get(holder, "daemon").Bool() {
		daemon = "daemon "
	}
	fmt.Fprintf(out, "\"%s\" #%d [%d] %sprio=%d nid=%d\n   java.lang.Thread.State: %s\n",
		s.name(t), s.id, s.nativeID, daemon, t.Get(holder, "priority").Int(), s.nativeID, statusNames[s.status])
	for depth, at := range s.frames {
		fmt.Fprintf(out, "\tat %s.%s(%s)\n", at.Method.Class.ExternalName(), at.Method.Name, sourceOf(at))
		if depth == 0 && s.wait != notWaiting {
			fmt.Fprintf(out, "\t- %s %s\n", waitPhrases[s.wait], describeLock(s.awaited))
		}
		for _, held := range s.monitors {
			if held.depth == depth {
				fmt.Fprintf(out, "\t- locked %s\n", describeLock(held.object))
			}
		}
	}
	out.WriteByte('\n')
}

func sourceOf(at meta.Location) string {
	c, module := at.Method.Class, ""
	if c.Module.Name != "" {
		module = strings.TrimSuffix(c.Module.Name+"@"+c.Module.Version, "@") + "/"
	}
	switch file, line := c.File.Pool.UTF8(c.File.SourceFile), at.Method.Line(at.BCI); {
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
