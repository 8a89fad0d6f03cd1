package rules

import (
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// minStall is far more than a safepoint takes on a loaded machine.
const minStall = 500 * time.Millisecond

func (q *inquiry) where(keep func(thread) bool) []thread {
	return slices.DeleteFunc(slices.Clone(q.last.Threads), func(t thread) bool { return !keep(t) })
}

// heldInVM lists the threads that the VM has held at every look.
func (q *inquiry) heldInVM() []thread {
	return q.where(func(t thread) bool {
		return !t.Hidden && t.Need().IsOfVM() && q.inOnePlace(t)
	})
}

func (q *inquiry) sameSafepoint() bool {
	now := q.last.VM.Safepoint
	return q.throughout(func(l *look.Look) bool {
		then := l.VM.Safepoint
		return then.Number == now.Number && then.Pending == now.Pending && then.Reached == now.Reached
	})
}

func (q *inquiry) safepointStall() {
	if !q.last.VM.Safepoint.Pending || q.worldStopped || q.has(Crash) || !q.sameSafepoint() {
		return
	}
	holders := q.where(func(t thread) bool { return t.Mode == look.InJava && !t.Virtual })
	if len(holders) == 0 {
		holders = q.where(func(t thread) bool { return t.Mode == look.InVM && !t.Virtual })
	}
	pending, roughly := q.last.VM.Safepoint.Age, "about"
	if pending < q.window() {
		pending, roughly = q.window(), "at least"
	}
	if len(holders) == 0 || pending > 0 && pending < minStall {
		return
	}
	culprit := holders[0]
	if culprit.Carrying != nil {
		culprit = culprit.Carrying
	}
	frames := culprit.Frames
	// The interpreter checks all the time: such a thread only lacks a processor.
	if !q.watched() && culprit.Mode == look.InJava && len(frames) > 0 && frames[0].Kind == runtime.Interpreted {
		return
	}
	f := Finding{
		Kind: SafepointStall, Severity: criticalIf(pending > 0), Threads: holders,
		Summary:  fmt.Sprintf("the VM cannot reach a safepoint: it waits for %s to stop", names(holders)),
		Evidence: append([]string{culprit.Quoted() + " " + q.doing(culprit) + ":"}, trace(frames)...),
		Next:     []string{stackCommand("--mixed", holders...)},
	}
	if pending > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("The safepoint has been pending for %s %s.", roughly, seconds(pending)))
	} else {
		f.Evidence = append(f.Evidence, "This core does not say for how long the safepoint has been pending.")
	}
	if stopped := q.heldInVM(); len(stopped) > 0 {
		f.Evidence = append(f.Evidence, "Stopped meanwhile: "+names(stopped)+".")
	}
	if len(frames) > 0 && (frames[0].Kind == runtime.Compiled || frames[0].Kind == runtime.Inlined) {
		f.Evidence = append(f.Evidence,
			"A compiled loop over an int may have no safepoint check; -XX:+UseCountedLoopSafepoints adds one.")
	}
	q.worldStopped = true
	q.add(f)
}

// criticalRegion finds a thread that stays between GetPrimitiveArrayCritical and its release, while a collection
// waits for that.
func (q *inquiry) criticalRegion() {
	holders := q.where(func(t thread) bool { return q.always(t, func(then thread) bool { return then.Critical }) })
	if len(holders) == 0 || q.last.Memory.Collections != q.looks[0].Memory.Collections {
		return
	}
	waiters, holder := q.heldInVM(), holders[0]
	due := q.throughout(func(l *look.Look) bool { return l.VM.CollectionWaits })
	// In one look, a holder that runs may be about to leave.
	if len(waiters) == 0 && !due || !q.watched() && holder.Wait == nil {
		return
	}
	if q.watched() && q.window() < Patience/2 {
		q.lookAgain(lookGap)
	}
	q.worldStopped, q.Depth.Native = true, true
	f := Finding{
		Kind: CriticalRegion, Severity: criticalIf(q.watched()), Threads: slices.Concat(holders, waiters),
		Summary: fmt.Sprintf("%s %s in a JNI critical region, so no garbage can be collected", names(holders),
			agree(holders, "is")),
		Evidence: append([]string{holder.Quoted() + " " + q.doing(holder) + ":"},
			trace(slices.Concat(holder.Native, holder.Frames))...),
		Chain: []Link{{holders, agree(holders, "is") + " in a JNI critical region", -1}},
		Next:  []string{stackCommand("--mixed", holders...)},
	}
	if len(waiters) > 0 {
		doing := agree(waiters, "waits") + " for a collection"
		f.Summary += fmt.Sprintf("; %s %s", count(len(waiters), "thread"), doing)
		f.Chain = append(f.Chain, Link{waiters, doing, 0})
		f.Evidence = append(f.Evidence, "Waiting inside the VM: "+names(waiters), "  "+place(waiters[0].Frames))
	}
	f.Evidence = append(f.Evidence,
		"Native code must not block between GetPrimitiveArrayCritical or GetStringCritical and its release.",
		q.duration(holders))
	q.add(f)
}

// heldByVM is for the VM's own work that does not end, such as a collection whose log goes to a full pipe.
func (q *inquiry) heldByVM() {
	held, blocked := q.heldInVM(), q.last.VM.Blocked
	stopped := q.last.VM.Safepoint.Reached && q.sameSafepoint()
	if q.worldStopped || q.has(Crash) || q.last.Memory.Collections != q.looks[0].Memory.Collections ||
		!stopped && !slices.ContainsFunc(held, q.slept) || !q.watched() && len(blocked) == 0 {
		return
	}
	if q.window() < Patience {
		q.lookAgain(lookGap)
	}
	f := Finding{Kind: Stall, Severity: Warning, Threads: held, Next: []string{"stack TARGET --all --mixed", "events TARGET"}}
	switch {
	case len(blocked) > 0:
		f.Severity = criticalIf(q.watched())
		f.Summary = fmt.Sprintf("the VM's own thread %s %s; the VM keeps every Java thread stopped meanwhile",
			blocked[0].Quoted(), q.doing(blocked[0]))
	case stopped:
		f.Summary = "the VM has kept every Java thread stopped for one operation"
	default:
		f.Summary = q.sentence(held)
	}
	if len(held) > 0 {
		f.Evidence = append(f.Evidence, q.sentence(held), "  "+place(held[0].Frames))
	}
	f.Evidence = append(f.Evidence, q.duration(held))
	q.worldStopped = stopped
	q.add(f)
}
