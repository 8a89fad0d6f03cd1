package analysis

import (
	"cmp"
	"slices"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// An ownedWait is what the VM and the locks themselves record of a wait.
type ownedWait struct {
	thread thread
	need   look.Need
	object oops.Object
	owners []thread
	// abandoned means that an owner has ended. ended is its java.lang.Thread, where that is known.
	abandoned bool
	ended     oops.Object
}

// waitOf returns nil for a thread that runs, or is ready to. A carrier's wait is that of its virtual thread.
func (o *observer) waitOf(t thread) *look.Wait {
	if t.Mounted != nil {
		return nil
	}
	recorded, err := t.Wait()
	o.gap("what some threads wait for", err)
	state, mode := t.Status.State(), look.Mode(cmp.Or(t.Carrier, t).Mode)
	switch {
	case recorded != nil && recorded.State == runtime.AwaitingInit:
	case state == runtime.StateNew || state == runtime.StateTerminated:
		return nil
	case state == runtime.StateRunnable && mode == look.InNative:
		return o.nativeWait(t)
	case state == runtime.StateRunnable:
		return o.vmWait(t, mode)
	}
	owned := ownedWait{thread: t}
	if recorded != nil {
		owned = o.ownedWait(t, recorded)
	}
	w := &look.Wait{
		For: owned.need, FD: -1, Timed: state == runtime.StateTimedWaiting,
		Owners: o.all(owned.owners), Abandoned: owned.abandoned,
	}
	if !owned.ended.IsNull() {
		w.EndedOwner = o.text(owned.ended.GetFrom("java.lang.Thread", "name"))
	}
	o.addTimeLeft(w, t)
	// Long.MAX_VALUE is a common way to ask for no timeout.
	const forEver = 365 * 24 * time.Hour
	if w.Left > forEver && t.Status.Reason() != "sleeping" {
		w.Timed, w.Left = false, 0
	}
	o.addObject(w, t, owned.object)
	w.Routine = o.isRoutine(t, w)
	return w
}

func (o *observer) addTimeLeft(w *look.Wait, t thread) {
	if os := osThread(t); w.Timed && os != nil && o.clock() > 0 && !o.model.IsOwnVM() {
		if call := os.Call(o.model.Memory); call != nil && call.Deadline > 0 {
			w.Left = max(call.Deadline-o.clock(), 1)
		}
	}
}

// addObject goes by the frames for what the VM does not record: that a condition is a queue's, for example.
func (o *observer) addObject(w *look.Wait, t thread, blocker oops.Object) {
	frames := o.frames(t)
	if need, _ := look.KernelNeed(frames); w.For == "" && t.Virtual && need != "" {
		w.For = need
		o.addPeer(w, frames)
		return
	}
	need, depth := look.JavaNeed(frames)
	var shown []runtime.Frame
	switch {
	case w.For == look.Monitor || w.For == look.Class:
	case t.Status.Reason() == "sleeping" && len(frames) > 0:
		// A producer may sleep between its tries.
		if need, _ = look.JavaNeed(frames[look.OwnDepth(frames):]); need != look.Room ||
			!o.ahead(frames[look.OwnDepth(frames)]).Repeats {
			need = look.Sleep
		}
	case need != "":
		shown = frames[:depth+1]
	case blocker.Is("java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject"),
		blocker.Is("java.util.concurrent.locks.AbstractQueuedLongSynchronizer$ConditionObject"):
		need = look.Signal
	case t.Status.State() == runtime.StateBlocked:
		need = look.Monitor
	case t.Status.Reason() == "on object monitor":
		need = look.Notify
	default:
		need = look.Unpark
	}
	// A queue's or a pool's own lock is not what its caller waits for, while that has an owner.
	if w.For != "" && w.For.IsLock() != need.IsLock() {
		shown = nil
	}
	switch w.For = cmp.Or(w.For, need); {
	case w.For == look.Child:
		o.addPeer(w, frames)
	case w.For == look.Sleep:
	case o.idle[t] != nil && !w.For.IsLock():
		w.For, w.On = look.Item, look.Object{Address: blocker.Address, Class: o.idle[t].Object.Klass.Name,
			Name: "its pool " + o.idle[t].Name}
	default:
		o.describeObject(w, t, blocker, shown)
	}
}

func (o *observer) ownedWait(t thread, recorded *runtime.Wait) ownedWait {
	w, owner := ownedWait{thread: t, object: o.objectAt(recorded.Address)}, recorded.Owner
	switch object := w.object; {
	case recorded.State == runtime.AwaitingInit:
		w.need = look.Class
	case recorded.State == runtime.Entering || recorded.State == runtime.Reentering:
		// A thread caught just as it gets a monitor seems to wait for itself.
		if w.need = look.Monitor; owner == t {
			owner = nil
		}
	case recorded.State == runtime.WaitingOn:
		if object.Is("java.lang.Thread") && look.In(o.frames(t), "java.lang.Thread", "join") {
			w.need, owner = look.End, o.vm.ThreadOf(object.Address)
			// Thread.currentThread().join() is an idiom that keeps main alive.
			if owner == t && t.Name == "main" {
				owner = nil
			}
		} else if object.Is(awtInvocationLock) {
			w.need, owner = look.Dispatch, o.awtThread()
		}
	case object.Is("java.util.concurrent.FutureTask"):
		w.need, owner = look.Result, o.vm.ThreadOf(o.object(object.Get("runner")).Address)
	case object.Is("java.util.concurrent.CountDownLatch$Sync"):
		if owner = o.joinedVirtualThread(t, object); owner != nil {
			w.need = look.End
		}
	case owner != nil || recorded.EndedOwner != 0:
		w.need, w.abandoned, w.ended = look.Lock, owner == nil, o.objectAt(recorded.EndedOwner)
	default:
		o.locks.complete(&w)
	}
	if owner != nil {
		w.owners = []thread{owner}
	}
	return w
}

// joinedVirtualThread finds the one whose end a latch stands for.
func (s *Subject) joinedVirtualThread(waiter thread, latch oops.Object) thread {
	const virtualThread = "java.lang.VirtualThread"
	frames := s.frames(waiter)
	if !look.In(frames, virtualThread, "joinNanos") {
		return nil
	}
	joined := s.held(frames, func(o oops.Object) bool {
		return o.Is(virtualThread) && s.object(o.Get("termination").Get("sync")) == latch
	})
	return s.vm.ThreadOf(joined.Address)
}

// idleInVM are the native methods in which the JDK's own threads wait for work.
var idleInVM = []string{"waitForReferencePendingList", "takeVirtualThreadListToUnblock", "waitFor", "awaitFinalization"}

// vmWait returns nil unless the VM holds a thread that Java code takes for runnable.
func (o *observer) vmWait(t thread, mode look.Mode) *look.Wait {
	frames, os := o.frames(t), osThread(t)
	if len(frames) == 0 || slices.Contains(idleInVM, frames[0].Method) || os == nil {
		return nil
	}
	call := os.Call(o.model.Memory)
	if mode != look.Blocked && (mode != look.InVM || call == nil) {
		return nil
	}
	// The VM writes its logs from whichever thread has something to say.
	if call != nil && call.FD >= 0 {
		return &look.Wait{For: needOfCall(call), Call: call, FD: call.FD}
	}
	w := &look.Wait{For: look.InsideVM, FD: -1}
	switch state := o.vmState; {
	case state.exited || look.In(frames[:1], "java.lang.Shutdown", "halt0"):
		w.For = look.Exit
	case state.collectionWaits || o.model.Heap.Collecting || look.In(frames[:1], "java.lang.Runtime", "gc"):
		w.For = look.Collection
	case state.safepoint.Pending || state.safepoint.Reached:
		w.For = look.AtSafepoint
	}
	return w
}
