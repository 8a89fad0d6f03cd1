package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// A scene builds the look of one number. Its threads get their ids from their names.
type scene struct {
	*look.Look
	number int
	ids    map[string]int64
}

// A story is what a JVM does over some looks, and what must be said of it.
type story struct {
	name  string
	looks int
	play  func(s scene)
	// findings and notes are kinds, and phrases are in the first of them all.
	findings, notes string
	phrases         []string
}

const sceneGap = time.Second

func (st story) film() (looks []*look.Look) {
	ids := map[string]int64{}
	for i := range st.looks {
		l := &look.Look{Time: time.Unix(0, 0).Add(time.Duration(i) * sceneGap), PID: 1, Depth: look.Depth{Links: true}}
		st.play(scene{l, i, ids})
		looks = append(looks, l)
	}
	return looks
}

func kinds(findings []Finding) string {
	var words []string
	for _, f := range findings {
		words = append(words, string(f.Kind))
	}
	return strings.Join(words, " ")
}

func tell(t *testing.T, stories []story) {
	t.Helper()
	for _, st := range stories {
		t.Run(st.name, func(t *testing.T) {
			verdict := Judge(st.film())
			var text string
			if all := append(verdict.Findings, verdict.Notes...); len(all) > 0 { //nolint:gocritic // the verdict is not used again
				text = all[0].Summary + "\n" + strings.Join(all[0].Evidence, "\n")
			}
			if kinds(verdict.Findings) != st.findings || kinds(verdict.Notes) != st.notes {
				t.Fatalf("findings %q and notes %q, the first:\n%s", kinds(verdict.Findings), kinds(verdict.Notes), text)
			}
			for _, phrase := range st.phrases {
				if !strings.Contains(text, phrase) {
					t.Errorf("%q is not in:\n%s", phrase, text)
				}
			}
		})
	}
}

// frames takes methods such as "Shop.borrow", innermost first.
func frames(methods ...string) (frames []look.Frame) {
	for _, method := range methods {
		dot := strings.LastIndex(method, ".")
		frames = append(frames, look.Frame{Class: method[:dot], Method: method[dot+1:], Kind: runtime.Compiled})
	}
	return frames
}

// runs adds a thread that uses a whole processor.
func (s scene) runs(name string, methods ...string) thread {
	if s.ids[name] == 0 {
		s.ids[name] = int64(len(s.ids) + 1)
	}
	t := &look.Thread{
		ID: s.ids[name], OS: debugger.ThreadID(100 + s.ids[name]), Name: name, State: runtime.StateRunnable, Mode: look.InJava,
		Frames: frames(methods...), Run: look.Run{Counted: true, CPU: sceneGap},
	}
	s.Threads = append(s.Threads, t)
	return t
}

// waits adds a thread that sleeps from one look to the next.
func (s scene) waits(name string, need look.Need, on look.Object, methods ...string) thread {
	t := s.runs(name, methods...)
	t.State, t.Mode, t.Run.CPU = runtime.StateWaiting, look.Blocked, 0
	t.Wait = &look.Wait{For: need, On: on, FD: -1}
	return t
}

func (s scene) sleeps(name string, left time.Duration, methods ...string) thread {
	return timed(s.waits(name, look.Sleep, look.Object{}, methods...), left)
}

func (s scene) reads(name, peer string, methods ...string) thread {
	t := s.waits(name, look.Input, look.Object{}, methods...)
	t.State, t.Mode, t.Wait.Peer = runtime.StateRunnable, look.InNative, peer
	return t
}

func (s scene) blocked(name string, on look.Object, owner thread, methods ...string) thread {
	t := s.waits(name, look.Monitor, on, methods...)
	t.State, t.Wait.Owners = runtime.StateBlocked, []thread{owner}
	return t
}

func timed(t thread, left time.Duration) thread {
	t.State, t.Wait.Timed, t.Wait.Left = runtime.StateTimedWaiting, true, left
	return t
}

func woken(t thread) thread {
	t.Run.Rests, t.Run.Woke = 5, true
	return t
}

func several(n int, prefix string, add func(name string) thread) (threads []thread) {
	for i := range n {
		threads = append(threads, add(fmt.Sprint(prefix, "-", i)))
	}
	return threads
}

func (s scene) pool(queued int, completed int64, workers ...thread) *look.Crew {
	crew := &look.Crew{
		Name: "the pool " + workers[0].Name, Workers: workers, Busy: workers, Maximum: len(workers), Queued: queued, Turnover: &completed,
	}
	s.Crews = append(s.Crews, crew)
	return crew
}

// static is an object that a static field of Shop has.
func static(field, class string) look.Object {
	address := look.Address(0)
	for _, c := range field {
		address = address*31 + look.Address(c)
	}
	return look.Object{Address: address, Class: class, Name: "Shop." + field, Static: true}
}

func (s scene) kernel() *debugger.Kernel {
	if s.Kernel == nil {
		s.Kernel = &debugger.Kernel{Tasks: map[debugger.ThreadID]debugger.Task{}}
	}
	return s.Kernel
}

// asleep gives a thread the kernel's clock, in a process that has not been stopped for an hour.
func (s scene) asleep(t thread, since time.Duration, rests int64) thread {
	if len(s.kernel().Tasks) == 0 {
		old := s.waits("Reference Handler", look.Notify, look.Object{}, "java.lang.Object.wait")
		s.Kernel.Tasks[old.OS] = debugger.Task{State: "S", Asleep: time.Hour}
	}
	s.Kernel.Tasks[t.OS] = debugger.Task{State: "S", Asleep: since, Rests: rests}
	return t
}
