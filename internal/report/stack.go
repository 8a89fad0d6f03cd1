package report

import (
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// A dumpLayout is that of jcmd's Thread.print in a JDK release. People's analysers depend on it.
type dumpLayout struct {
	*Printer
	feature           int
	ignoresPriorities bool
}

// Stack prints a thread dump.
func Stack(printer *Printer, dump *sa.ThreadDump) {
	for _, earlier := range dump.Earlier {
		Stack(printer, earlier)
	}
	p := dumpLayout{Printer: printer, feature: dump.Feature, ignoresPriorities: dump.IgnoresPriorities}
	if !dump.Time.IsZero() {
		p.Printf("%s\n", dump.Time.Local().Format(time.DateTime))
	}
	p.Printf("Full thread dump %s:\n\n", dump.VM)
	if dump.Groups != nil {
		p.groups(dump.Groups)
	} else {
		for i := range dump.Threads {
			p.thread(&dump.Threads[i], len(dump.Earlier)+1)
		}
	}
	switch jni := dump.JNI; {
	case jni == nil:
	case p.feature <= 8:
		p.Printf("JNI global references: %d\n\n", jni.Global+jni.Weak-jni.Cleared)
	default:
		p.Printf("JNI global refs: %d, weak refs: %d\n\n", jni.Global, jni.Weak)
	}
	if len(dump.Deadlocks) > 0 {
		p.Printf("\n")
		p.deadlocks(dump.Deadlocks)
	}
}

func (p dumpLayout) thread(t *sa.ThreadStack, dumps int) {
	p.Printf("%s %s\n", p.paint(bold, `"`+t.Name+`"`), p.heading(t))
	switch {
	case t.Carrying != nil:
		p.Printf("   Carrying virtual thread #%d\n", t.Carrying.ID)
	case t.Java && t.Reason != "":
		p.Printf("   java.lang.Thread.State: %s (%s)\n", t.State, t.Reason)
	case t.Java && t.State != "":
		p.Printf("   java.lang.Thread.State: %s\n", t.State)
	}
	if t.Task != nil {
		p.Printf("   Compiling: %s\n", compileTask(t.Task))
	} else if t.Type == "CompilerThread" && p.feature > 8 {
		p.Printf("   No compile task\n")
	}
	if t.Unmoved {
		p.Printf("   %s\n", p.paint(yellow,
			fmt.Sprintf("Did not move in %d dumps, and used %s of CPU", dumps, Duration(t.CPUSinceFirst))))
	}
	p.frames(t.Frames)
	if t.Carrying != nil {
		p.Printf("   Mounted virtual thread #%d\n", t.Carrying.ID)
		p.frames(t.MountedFrames)
	}
	if len(t.ThreadLocals) > 0 {
		p.Printf("   Thread locals:\n")
	}
	for _, v := range t.ThreadLocals {
		p.Printf("\t%s = %s\n", v.Name, v.Value)
	}
	p.gap("\t", t.Gap)
	p.Printf("\n")
	if t.Synchronizers != nil {
		p.Printf("   Locked ownable synchronizers:\n")
		for _, lock := range t.Synchronizers {
			p.Printf("\t- <%v> (a %s)\n", lock.Address, lock.Class)
		}
		if len(t.Synchronizers) == 0 {
			p.Printf("\t- None\n")
		}
		p.Printf("\n")
	}
}

func (p dumpLayout) heading(t *sa.ThreadStack) string {
	var words []string
	add := func(format string, args ...any) { words = append(words, fmt.Sprintf(format, args...)) }
	if t.Java {
		add("#%d", t.ID)
	}
	if t.Virtual {
		if add("virtual"); t.Carrier != nil {
			add("mounted on %q #%d", t.Carrier.Name, t.Carrier.ID)
		}
		return strings.Join(words, " ")
	}
	if t.Java {
		if p.feature >= 19 {
			add("[%d]", t.NID)
		}
		if t.Daemon {
			add("daemon")
		}
		add("prio=%d", t.Priority)
	}
	if p.ignoresPriorities {
		add("os_prio=0")
	} else {
		add("os_prio=%d", t.Nice)
	}
	if p.feature > 8 && t.Age > 0 {
		add("cpu=%.2fms elapsed=%.2fs", t.CPU.Seconds()*1000, t.Age.Seconds())
	}
	switch add("tid=%v", t.Address); {
	case t.Carrying != nil:
	case p.feature >= 19:
		add("nid=%d %s", t.NID, t.Activity)
	default:
		add("nid=%#x %s", t.NID, t.Activity)
	}
	if p.feature > 8 {
		add("")
	}
	if t.Java {
		add("[%v]", t.LastJavaSP&^0xfff)
	}
	return strings.Join(words, " ")
}

func compileTask(task *runtime.CompileTask) string {
	if task.OSR >= 0 {
		return fmt.Sprintf("%d %%     %d       %s::%s @ %d (%d bytes)",
			task.ID, task.Tier, task.Class, task.Method, task.OSR, task.Bytes)
	}
	return fmt.Sprintf("%d       %d       %s::%s (%d bytes)", task.ID, task.Tier, task.Class, task.Method, task.Bytes)
}

func (p dumpLayout) frames(frames []sa.Frame) {
	var released sa.Address
	for i := range frames {
		frame := &frames[i]
		if frame.Kind == runtime.C {
			p.Printf("\t%s\n", p.paint(faint, "C  "+frame.String()))
			continue
		}
		p.print("\tat ", frame.String(), "\n")
		for _, lock := range frame.Locks {
			// Up to 11, the top frame of a wait is always "waiting on". From 9, the frames that took the lock say "re-lock".
			if lock.State == runtime.WaitingOn || lock.State == runtime.Reentering {
				if released = lock.Address; p.feature <= 11 {
					lock.State = runtime.WaitingOn
				}
			} else if lock.Address == released && released != 0 && p.feature > 8 && p.feature <= 11 {
				lock.State = runtime.Reentering
			}
			p.print("\t", lockLine(lock), "\n")
		}
		for _, v := range frame.Locals {
			p.Printf("\t\t%s = %s\n", v.Name, v.Value)
		}
	}
}

// groups prints each stack once, under the threads that share it.
func (p dumpLayout) groups(groups []sa.StackGroup) {
	const maxNamed = 5
	for _, group := range groups {
		var names []string
		for _, ref := range group.Threads[:min(group.Count, maxNamed)] {
			names = append(names, threadName(ref))
		}
		if group.Count > maxNamed {
			names = append(names, fmt.Sprint("and ", group.Count-maxNamed, " more"))
		}
		p.Printf("%s: %s\n   java.lang.Thread.State: %s\n",
			p.paint(bold, plural(group.Count, "thread")), strings.Join(names, ", "), group.State)
		if group.WaitsFor != nil {
			p.Printf("   Each %s\n", group.WaitsFor.Text)
		}
		if group.Unmoved {
			p.Printf("   %s\n", p.paint(yellow, "Did not move"))
		}
		p.frames(group.Frames)
		p.gap("\t", group.Gap)
		p.Printf("\n")
	}
}
