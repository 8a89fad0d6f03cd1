package text

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

var (
	// The VM of JDK 8 is numbered 25, with its update and a build (as in 25.472-b08). Those of 6 and 7 are 10 to 24.
	oldVM     = regexp.MustCompile(`\b(\d\d)\.\d+-b\d+`)
	newerJDK  = regexp.MustCompile(`(?:^|\()(?:1\.)?(\d+)[.+ -]`)
	numbering = regexp.MustCompile(`\d+$`)
)

// Release is the JDK's, or 0 if a VM's description does not say.
func Release(vm string) int {
	if match := oldVM.FindStringSubmatch(vm); match != nil {
		return map[bool]int{true: 8, false: 7}[match[1] == "25"]
	}
	if match := newerJDK.FindStringSubmatch(vm); match != nil {
		return number(match[1])
	}
	return 0
}

// Type is the VM's class for a thread, as far as its name shows.
func (t *Thread) Type() (class string, hidden bool) {
	switch {
	case t.Virtual:
		return "VirtualThread", false
	case !t.Java:
		return "NonJavaThread", true
	case len(t.Frames) > 0:
		return "JavaThread", false
	}
	return runtime.TypeNamed(t.Name)
}

// Looks has one for each dump.
func (s Series) Looks() (looks []*look.Look) {
	var before *Dump
	for _, d := range s {
		l, _ := d.Look(before)
		looks, before = append(looks, l), d
	}
	return looks
}

// Look takes the dump before, or nil. It also returns how it sees each thread that can run Java.
func (d *Dump) Look(before *Dump) (*look.Look, map[*Thread]*look.Thread) {
	l, seen := &look.Look{Time: d.moment, PID: d.PID, OfText: true}, map[*Thread]*look.Thread{}
	// Some formats do not say, and then no thread may be taken to keep the JVM alive.
	noDaemons := !slices.ContainsFunc(d.Threads, func(t *Thread) bool { return t.Daemon && !t.Virtual })
	for _, t := range d.Threads {
		if _, hidden := t.Type(); t.Java {
			seen[t] = &look.Thread{
				ID: t.ID, Name: t.Name, Daemon: t.Daemon || noDaemons, Virtual: t.Virtual,
				Hidden: hidden, State: t.State, Frames: t.Frames,
			}
			l.Threads = append(l.Threads, seen[t])
		}
	}
	for t, own := range seen {
		if own.Wait, own.Carrying = t.wait(), seen[t.Carrying]; own.Wait != nil && seen[t.Owner] != nil {
			own.Wait.Owners = []*look.Thread{seen[t.Owner]}
		}
		if len(t.Frames) > 0 && t.Frames[0].Kind == runtime.Native && t.State == runtime.StateRunnable {
			own.Mode = look.InNative
		}
	}
	if before != nil {
		for then, now := range pairs(before, d) {
			// A thread that has not woken has used no time at all. Without times, only its next object shows that it has.
			woke := now.CPU != then.CPU || now.CPU == 0 && now.Awaited().Address != then.Awaited().Address
			if own := seen[now]; own != nil {
				own.Run = look.Run{CPU: max(0, now.CPU-then.CPU), Woke: woke}
			}
		}
	}
	l.Crews = crewsOf(l.Threads)
	return l, seen
}

// wait returns nil for a thread that runs, or may.
func (t *Thread) wait() *look.Wait {
	awaited := t.Awaited()
	w := &look.Wait{FD: -1, Timed: t.State == runtime.StateTimedWaiting, On: look.Object{
		Address: awaited.Address, Class: look.PublicClass(awaited.Class), Mirrors: awaited.Mirrors,
	}}
	inJava, _ := look.JavaNeed(t.Frames)
	inKernel, _ := look.KernelNeed(t.Frames)
	switch {
	case t.Carrying != nil || len(t.Frames) == 0:
		return nil
	case awaited.State == runtime.AwaitingInit:
		w.For = look.Class
	case t.State == runtime.StateBlocked:
		w.For = look.Monitor
	case inKernel != "" && (t.Frames[0].Kind == runtime.Native || t.Virtual && t.Reason == parking):
		// Text shows neither that a read has no timeout, nor whether its caller loops.
		return &look.Wait{For: inKernel, FD: -1, Timed: true, Routine: true}
	case t.State == runtime.StateRunnable || t.State == "":
		return nil
	case t.Reason == sleeping:
		w.For = look.Sleep
	case t.Owner != nil && !inJava.IsLock():
		w.For = look.Lock
	case inJava != "":
		w.For, w.Routine = inJava, true
	case strings.HasSuffix(awaited.Class, "$ConditionObject"):
		w.For = look.Signal
	case t.Reason == onMonitor:
		w.For = look.Notify
	default:
		w.For = look.Unpark
	}
	// That a writer waits for a reader is not in the text, so any owner has the write lock.
	if t.Owner != nil && w.For.IsLock() && w.For != look.Monitor {
		w.For = look.Lock
	}
	return w
}

// A workLoop is the method in which a library's workers run their tasks, and those in which they wait for one.
type workLoop struct {
	class, method string
	idle          []string
	kind          look.CrewKind
}

var workLoops = []workLoop{
	{"org.apache.tomcat.util.threads.TaskThread$WrappingRunnable", "run", []string{"getTask"}, look.Server},
	{
		"org.eclipse.jetty.util.thread.QueuedThreadPool$Runner", "run",
		[]string{"idleJobPoll", "reservedWait", "select", "accept"}, look.Server,
	},
	{"io.netty.channel.nio.NioEventLoop", "run", []string{"select", "selectNow"}, look.EventLoop},
	{"io.netty.channel.epoll.EpollEventLoop", "run", []string{"epollWait", "epollWait0"}, look.EventLoop},
	{"java.util.concurrent.ThreadPoolExecutor", "runWorker", []string{"getTask"}, look.Executor},
	{"java.util.concurrent.ForkJoinPool", "runWorker", []string{"awaitWork", "deactivate"}, look.Executor},
}

// crewsOf gathers workers by their names. Text has neither a pool's limit nor its queue.
func crewsOf(threads []*look.Thread) (crews []*look.Crew) {
	byName := map[string]*look.Crew{}
	for _, t := range threads {
		i := slices.IndexFunc(workLoops, func(loop workLoop) bool { return look.In(t.Frames, loop.class, loop.method) })
		if i < 0 {
			continue
		}
		loop, name := workLoops[i], "the pool "+numbering.ReplaceAllString(t.Name, "*")
		if loop.kind == look.EventLoop {
			name = "the event loop " + t.Quoted()
		}
		if byName[name] == nil {
			byName[name] = &look.Crew{Kind: loop.kind, Name: name, Queued: -1, Maximum: math.MaxInt32}
			crews = append(crews, byName[name])
		}
		crew := byName[name]
		isIdling := func(f look.Frame) bool {
			return slices.Contains(loop.idle, f.Method) &&
				(!look.IsOwn(f) || look.HasAnyPrefix(f.Class, "org.apache.tomcat.", "org.eclipse.jetty.", "io.netty."))
		}
		if crew.Workers = append(crew.Workers, t); !slices.ContainsFunc(t.Frames, isIdling) {
			crew.Busy = append(crew.Busy, t)
		} else if t.Wait != nil && !t.Need().IsLock() && !t.Need().IsOfKernel() {
			t.Wait.For, t.Wait.On.Name = look.Item, strings.Replace(name, "the", "its", 1)
		}
	}
	return crews
}
