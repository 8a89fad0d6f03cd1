package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
)

// shutdownHooks finds an exit that waits for a hook.
func (q *inquiry) shutdownHooks() {
	exits := func(l *look.Look) bool { return isExiting(l) || slices.ContainsFunc(l.Threads, runsHooks) }
	q.Anew = exits(q.last) && !exits(q.looks[0])
	for _, exiting := range q.last.Threads {
		hook := q.keptBehind(exiting)
		if q.worldStopped || hook == nil || !runsHooks(exiting) || q.explained[exiting] {
			continue
		}
		q.doubt(exiting)
		q.Depth.Links = true
		root := q.end(hook)
		f := Finding{
			Severity: Warning, Threads: []thread{root}, Next: []string{stackCommand("--locals", root)},
			Evidence: slices.Concat([]string{root.Quoted() + " is:"},
				trace(root.Frames), []string{q.duration([]thread{exiting})}),
		}
		if root.Wait != nil {
			f = q.describe(&holdup{roots: []thread{root}, held: q.heldUpBy(root)})
			f.Severity = criticalIf(f.Severity == Critical || q.isOrphan(root))
		}
		f.Kind = ExitBlocked
		f.Summary = fmt.Sprintf("the JVM cannot exit: it waits for the shutdown hook %s, which %s",
			hook.Quoted(), q.doing(hook))
		if hook.Need() == look.Sleep || hook.Wait == nil {
			f.Summary += strings.TrimSuffix(within(hook), ",")
		}
		if root != hook {
			f.Summary += fmt.Sprintf("; %s %s", root.Quoted(), q.doing(root))
		}
		if !slices.Contains(f.Threads, exiting) {
			f.Threads = append(f.Threads, exiting)
		}
		q.add(f)
	}
}

func isExiting(l *look.Look) bool {
	return l.VM.Exited || slices.ContainsFunc(l.Threads, func(t thread) bool { return t.Need() == look.Exit })
}

// nativeExit finds a process that stays in exit(3), after the VM has stopped.
func (q *inquiry) nativeExit() {
	if !q.throughout(isExiting) || q.has(Crash) {
		return
	}
	q.worldStopped, q.Depth.Native = true, true
	if q.window() < Patience/2 {
		q.lookAgain(lookGap)
	}
	f := Finding{
		Kind: ExitBlocked, Severity: criticalIf(q.watched()), Summary: "the VM has stopped, and the process does not end",
		Next: []string{"stack TARGET --all --mixed"},
	}
	frames := q.last.VM.Exiting
	if exit := slices.IndexFunc(frames, func(f look.Frame) bool { return f.Symbol == "exit" }); exit >= 0 {
		f.Summary = "exit is stuck in a native exit handler"
		for _, frame := range frames[:exit] {
			if !look.InLibc(frame) {
				f.Summary = "exit is stuck in the native exit handler " + frame.String()
			}
		}
		f.Evidence = append([]string{"The thread that called exit is in:"}, longTrace(frames[:exit+1], 2*maxFrames)...)
	}
	for _, t := range q.last.Threads {
		if t.NID == q.last.VM.ExitJoins && t.NID != 0 && !t.Virtual {
			f.Threads = append(f.Threads, t)
			f.Evidence = append(f.Evidence,
				fmt.Sprintf("It waits for %s, which can never go on if it calls the VM now:", t.Quoted()))
			f.Evidence = append(f.Evidence, longTrace(slices.Concat(t.Native, t.Frames), 2*maxFrames)...)
		}
	}
	for _, t := range q.last.Threads {
		if look.In(t.Frames, "java.lang.Shutdown", "halt0") {
			f.Threads = append(f.Threads, t)
			f.Evidence = append(f.Evidence, t.Quoted()+" asked for the exit", "  "+place(t.Frames))
		}
	}
	q.add(f)
}

// lingering is for a JVM whose main has returned. The launcher then attaches again under this name, to wait for the others.
func (q *inquiry) lingering() {
	isLauncher := func(t thread) bool { return t.Name == "DestroyJavaVM" && len(t.Frames) == 0 }
	if q.worldStopped || q.has(ExitBlocked) || !slices.ContainsFunc(q.last.Threads, isLauncher) {
		return
	}
	keepers := slices.DeleteFunc(slices.Clone(q.last.Threads),
		func(t thread) bool { return t.Daemon || t.Hidden || isLauncher(t) })
	gone := slices.DeleteFunc(slices.Clone(keepers),
		func(t thread) bool { return !q.always(t, func(then thread) bool { return then.Gone }) })
	switch {
	case len(gone) > 0:
		q.add(Finding{
			Kind: ExitBlocked, Severity: Critical, Threads: gone, Next: []string{"threads TARGET"},
			Summary: fmt.Sprintf("the JVM cannot exit: main has returned, and the VM waits for %s, which no longer exists",
				names(gone)),
			Evidence: []string{"A native thread attached itself to the VM, and ended without calling DetachCurrentThread."},
		})
	case len(keepers) > 0:
		f := Finding{
			Kind: ExitBlocked, Severity: Note, Threads: keepers, Next: []string{stackCommand("--group", keepers...)},
			Summary: fmt.Sprintf("main has returned, and %s %s the JVM alive", names(keepers), agree(keepers, "keeps")),
		}
		groups := largestFirst(groupBy(keepers, q.reason))
		for _, threads := range groups[:min(len(groups), maxNamed)] {
			f.Evidence = append(f.Evidence, q.sentence(threads))
		}
		f.Evidence = append(f.Evidence,
			"That is usual for a server. A program that should have ended must shut its executors down, or use daemon threads.")
		// This explains none of their waits.
		q.Notes = append(q.Notes, f)
	}
}
