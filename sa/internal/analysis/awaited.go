package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// An awaited is the object of a wait: as the VM has it, and as the program does. Either may be null.
type awaited struct {
	waiter           thread
	blocker, subject oops.Object
}

// describeObject is given the frames down to the call that shows what is waited for, if one does.
func (o *observer) describeObject(w *look.Wait, t thread, blocker oops.Object, shown []runtime.Frame) {
	subject := blocker
	if len(shown) > 0 {
		call := shown[len(shown)-1]
		// A lock or a semaphore has only its Sync at hand once it is compiled, so its name must lead to it.
		if !strings.Contains(call.Class, "Lock") {
			subject = cmp.Or(o.held(shown[len(shown)-1:], func(c oops.Object) bool { return c.Is(call.Class) }), blocker)
		}
	}
	if subject.IsNull() {
		return
	}
	frames := o.frames(t)
	label := o.names.find(frames, subject)
	subject = cmp.Or(label.object, subject)
	w.On = look.Object{
		Address: subject.Address, Class: look.PublicClass(subject.Klass.Name), Name: label.path, Static: label.static,
	}
	if class, _ := subject.Mirrored(); class != nil { // any other object mirrors nothing
		w.On.Mirrors, w.On.Static = class.Name, true
	}
	if w.For == look.Signal || w.For == look.Notify {
		w.For = cmp.Or(look.NeedOfCondition(label.path), w.For)
	}
	if w.For == look.Termination && o.worksFor(t, subject) {
		w.Owners = []*look.Thread{o.thread(t)}
	}
	o.addState(w, subject, blocker)
	if own := look.OwnDepth(frames); label.path == "" && own > 0 && !w.Timed {
		w.On.Private = o.ahead(frames[own]).OnNewObject
	}
	if w.For == look.Permit && len(frames) > 0 {
		future := o.ahead(frames[look.OwnDepth(frames)])
		w.Throttles = callsAny(future, []string{"release", "submit", "execute", "send", "start"}) &&
			!callsAny(future, []string{"take", "poll", "remove", "drainTo", "get"})
	}
	w.OneOff = !w.Timed && !w.On.Private && o.isOneOff(t, w)
	w.TakesOne = !w.Timed && w.For == look.Item && o.runsOnce(frames)
	o.awaited[w] = awaited{t, blocker, subject}
}

// runsOnce reports whether the program's frames have no loop, and belong to no task that is repeated or submits itself.
func (o *observer) runsOnce(frames []runtime.Frame) bool {
	comesAgain := func(f runtime.Frame) bool {
		return look.IsOwn(f) && (o.ahead(f).Repeats || callsAny(o.ahead(f), []string{"submit", "execute", "schedule"}))
	}
	return slices.ContainsFunc(frames, look.IsOwn) && !slices.ContainsFunc(frames, comesAgain) &&
		!look.In(frames, "java.util.concurrent.FutureTask", "runAndReset")
}

// isOneOff leaves main out, since that is the thread that is usually kept waiting on purpose.
func (o *observer) isOneOff(t thread, w *look.Wait) bool {
	frames := o.frames(t)
	if t.Name == "main" || w.For == look.Item || w.For.IsLock() || !look.Expects(frames) || look.LooksOut(frames) {
		return false
	}
	// The innermost call has a loop that guards its wait.
	callers := frames[look.OwnDepth(frames)+1:]
	return slices.ContainsFunc(callers, look.IsOwn) &&
		!slices.ContainsFunc(callers, func(f runtime.Frame) bool { return look.IsOwn(f) && o.ahead(f).Repeats })
}

func (o *observer) addState(w *look.Wait, subject, blocker oops.Object) {
	switch {
	case w.For == look.Permit && blocker.Has("state"):
		w.On.State = fmt.Sprint(o.number(blocker.Get("state")), " free")
	case w.For == look.Count && blocker.Has("state"):
		w.On.State = fmt.Sprint("count ", o.number(blocker.Get("state")))
	case subject.Is("java.util.concurrent.CyclicBarrier"):
		parties := o.number(subject.Get("parties"))
		w.On.State = fmt.Sprintf("%d of %d arrived", parties-o.number(subject.Get("count")), parties)
	case subject.Is("java.util.concurrent.Phaser"):
		// The lowest 16 bits of its state count those yet to arrive, and the next the parties.
		state := o.number(subject.Get("state"))
		parties := state >> 16 & math.MaxUint16
		w.On.State = fmt.Sprintf("%d of %d arrived", parties-state&math.MaxUint16, parties)
	case subject.Is("java.util.concurrent.FutureTask") && len(w.Owners) == 0 && !subject.Has("period"):
		// FutureTask.state is 0 until it ends.
		if w.On.Unstarted = o.number(subject.Get("state")) == 0 && o.object(subject.Get("runner")).IsNull(); w.On.Unstarted {
			w.On.State = "not started"
		}
	case w.For == look.Item && o.lengthOf(subject) == 0:
		w.On.State = "empty"
	case w.For == look.Room:
		if length := o.lengthOf(subject); length > 0 {
			w.On.State = fmt.Sprint("full with ", length)
		}
	case w.For == look.Termination && isExecutor(subject):
		// ThreadPoolExecutor.ctl is negative while it runs.
		if w.On.ShutDown = o.number(subject.Get("ctl")) >= 0; w.On.ShutDown {
			w.On.State = fmt.Sprintf("shut down, with %d still queued", o.lengthOf(o.object(subject.Get("workQueue"))))
		}
	}
}

// worksFor reports whether a thread is a worker of an executor.
func (s *Subject) worksFor(t thread, executor oops.Object) bool {
	return slices.ContainsFunc(s.Pools(), func(pool *Pool) bool {
		return pool.Object == executor && slices.Contains(pool.Workers, t)
	})
}

type callSite struct {
	method Address
	bci    int
}

// ahead is what a frame may yet do. It is empty where the code cannot be read, which costs only a hint.
func (o *observer) ahead(f runtime.Frame) bytecode.Future {
	site := callSite{f.MethodAddress(), f.BCI}
	future, known := o.futures[site]
	if !known {
		if method := o.methodOf(f); method != nil && !method.IsNative() {
			future, _ = bytecode.Ahead(method, f.BCI)
		}
		o.futures[site] = future
	}
	return future
}

func callsAny(future bytecode.Future, verbs []string) bool {
	return slices.ContainsFunc(future.Calls, func(name string) bool { return look.StartsWithWord(name, verbs...) })
}
