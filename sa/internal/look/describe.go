package look

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// phrases have a place for the object, for the needs that have one.
var phrases = map[Need]string{
	Monitor: "waits to lock %s", Lock: "waits to lock %s",
	WriteLock: "waits for the write lock of %s", ReadLock: "waits for the read lock of %s",
	Class: "waits for %s", End: "waits for %s to end", Result: "waits for the result of %s", Permit: "waits for a permit of %s",
	Room: "waits for room in %s", Item: "waits to take from %s", Count: "waits for %s to open",
	Parties: "waits for the other parties of %s", Termination: "waits for %s to terminate",
	Signal: "waits for a signal on %s", Notify: "waits to be notified on %s", Unpark: "is parked on %s",
}

// barePhrases are for a wait whose object is unknown, or that has none.
var barePhrases = map[Need]string{
	NativeLock: "waits for a mutex in native code", End: "waits for a thread to end", Result: "waits for a future",
	Room: "waits for room in a queue", Item: "waits to take from a queue", Unpark: "is parked", Sleep: "is sleeping",
	Events: "waits for events on its channels", Collection: "waits inside the VM for a garbage collection",
	AtSafepoint: "waits inside the VM for a safepoint to end", Exit: "is held by the VM, which is exiting",
	InsideVM: "waits inside the VM", Dispatch: "waits in invokeAndWait for the event thread",
}

// String is as in "Shop.pool.permits (Semaphore, 0 free)".
func (o Object) String() string {
	if o.Mirrors != "" {
		return "the class " + o.Mirrors
	}
	name, facts := fmt.Sprintf("%s@%#x", strings.TrimPrefix(o.Class, "java.util.concurrent.locks."), uint64(o.Address)),
		[]string{}
	if o.Name != "" {
		name, facts = o.Name, append(facts, SimpleName(o.Class))
	}
	if o.State != "" {
		facts = append(facts, o.State)
	}
	if len(facts) == 0 {
		return name
	}
	return name + " (" + strings.Join(facts, ", ") + ")"
}

// Doing says what a thread does or waits for, in words that follow its name. The kernel's account may be nil.
func (t *Thread) Doing(k *debugger.Kernel) string { return t.DoingBehind(t.Owner(), k) }

// DoingBehind is Doing, with the one of the wait's owners that matters.
func (t *Thread) DoingBehind(owner *Thread, k *debugger.Kernel) string {
	switch {
	case t.Gone:
		return "no longer exists"
	case t.Wait == nil && t.Mode == InNative:
		return "is in native code"
	case t.Wait == nil:
		return "is running"
	case owner == nil:
		return t.Wait.Describe(k)
	}
	w, who := t.Wait, owner.Quoted()
	if owner == t {
		who = "itself"
	}
	switch what := w.Describe(k); w.For {
	case Termination:
		return what + ", of which it is a worker itself"
	case End:
		return fmt.Sprintf(phrases[End], who)
	case Dispatch:
		return what + " " + who
	case WriteLock:
		return what + ", whose read lock is held by " + who
	case ReadLock:
		return what + ", queued behind the writer " + who
	case Result:
		return what + ", which is being run by " + who
	case Class:
		return what + ", which is being initialised by " + who
	default:
		return what + ", which is held by " + who
	}
}

// Describe says what is waited for, without its owners.
func (w *Wait) Describe(k *debugger.Kernel) string {
	if k == nil {
		k = &debugger.Kernel{}
	}
	switch {
	case phrases[w.For] != "" && w.On.Class != "":
		return fmt.Sprintf(phrases[w.For], w.On)
	case barePhrases[w.For] != "":
		return barePhrases[w.For]
	case phrases[w.For] != "":
		return fmt.Sprintf(phrases[w.For], "an object")
	}
	return kernelView{k}.describe(w)
}
