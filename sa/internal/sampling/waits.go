package sampling

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/runtime"
)

// A sleeper's stack is read once for each sleep. To name what it waits for takes a look at the whole JVM, so
// that is done in a survey, a few times a second. A wait that no survey saw is named after the others at its stack.

// waits are the samples of the threads that slept at one stack.
type waits struct {
	// unnamed counts those that no survey saw.
	unnamed int
	// topic is what the surveys found there. It is empty if they found several things.
	topic    string
	surveyed bool
	// need is what the frames alone show.
	need look.Need
}

// A survey is the state of the looks at what threads wait for.
type survey struct {
	variables analysis.Variables
	next      time.Time
	// intervals are those since the last one.
	intervals int
}

const (
	surveyInterval = 200 * time.Millisecond
	// surveyShare keeps the surveys of a large JVM to a tenth of a processor.
	surveyShare = 10
	// maxVirtual is the most virtual threads whose waits are counted.
	maxVirtual = 20_000
)

func (r *Recorder) countSleepers(threads []*thread, intervals int) {
	var sleepers []*thread
	for _, t := range threads {
		if t.Running || t.ofVM {
			continue
		}
		if t.last.node == nil || t.last.turns != t.Turns {
			t.last = r.peek(t)
		}
		sleepers = append(sleepers, t)
	}
	if r.survey.intervals += intervals; time.Now().After(r.survey.next) {
		start := time.Now()
		r.takeSurvey()
		r.survey.next, r.survey.intervals = time.Now().Add(max(surveyInterval, surveyShare*time.Since(start))), 0
	}
	for _, t := range sleepers {
		r.countWait(t.last, intervals)
	}
}

func (r *Recorder) countWait(seen sighting, weight int) {
	switch {
	case seen.node == nil:
		return
	case seen.topic != "":
		seen.labelled(seen.topic).count += weight
	default:
		seen.waits.unnamed += weight
	}
	r.tally(seen, weight)
}

// peek has no node for a thread that has no frames to wait in.
func (r *Recorder) peek(t *thread) sighting {
	var frames []runtime.Frame
	var virtual bool
	var err error
	if sample := r.sampler.Peek(t.Activity, r.keep); sample == nil {
		err = debugger.Errorf(debugger.Interrupted, "it woke")
	} else if frames, virtual, err = r.framesOf(t, sample); len(frames) == 0 && err == nil {
		return sighting{}
	}
	seen := r.waitAt(r.rootFor(t.title(), virtual, false), frames, err)
	seen.turns = t.Turns
	return seen
}

func (r *Recorder) waitAt(at *node, frames []runtime.Frame, err error) sighting {
	if err != nil {
		at = at.labelled(brokenLabel)
	}
	if at = at.descend(frames); at.waits == nil {
		inJava, _ := look.JavaNeed(frames)
		inKernel, _ := look.KernelNeed(frames)
		at.waits = &waits{need: cmp.Or(inKernel, inJava)}
	}
	return sighting{node: at, broken: err != nil}
}

// takeSurvey names the waits that it can. What it cannot read has changed meanwhile, and stays unnamed.
func (r *Recorder) takeSurvey() {
	stop := r.sampler.Glance(nil)
	db := r.tables.At(stop.Memory(r.ctx))
	vm, err := runtime.New(db, stop.Threads)
	if err != nil {
		return
	}
	objects, _ := model.Of(db) // the VM has been made of it
	subject := analysis.NewSubject(r.target, stop, vm, objects, nil, func(string, error) {})
	subject.Variables = r.survey.variables
	waitOf := subject.Waits()
	name := func(java *runtime.JavaThread) sighting {
		frames, err := java.Frames()
		if len(frames) == 0 && err == nil {
			return sighting{}
		}
		seen := r.waitAt(r.rootFor(java.Name, java.Virtual, false), frames, err)
		if described := waitOf(java); described != nil && described.Wait != nil && err == nil {
			seen.topic = topicOf(described.Wait)
			seen.waits.note(seen.topic)
		}
		return seen
	}
	platform, _ := vm.JavaThreads()
	for _, thread := range platform {
		java := thread.Java()
		if java.OS == nil {
			continue
		}
		if t := r.threads[java.OS.ID]; !t.Running && t.last.node != nil && !t.last.broken {
			if seen := name(cmp.Or(java.Mounted, java)); seen.node == t.last.node {
				t.last.topic = seen.topic
			}
		}
	}
	r.countVirtual(vm, name)
}

// countVirtual counts the virtual threads that are not mounted, which only a survey sees.
func (r *Recorder) countVirtual(vm *runtime.VM, name func(*runtime.JavaThread) sighting) {
	if vm.EstimateVirtualThreads() > maxVirtual {
		r.result.Gaps = []string{fmt.Sprintf("the waits of virtual threads: there are more than %d", maxVirtual)}
		return
	}
	_ = vm.EachVirtualThread(func(t *runtime.JavaThread) { // their list changes as it is read
		if t.Carrier == nil {
			r.countWait(name(t), r.survey.intervals)
		}
	})
}

func (w *waits) note(topic string) {
	if w.surveyed && w.topic != topic {
		topic = ""
	}
	w.topic, w.surveyed = topic, true
}

func (n *node) settleWaits() {
	if w := n.waits; w != nil && w.unnamed > 0 {
		n.labelled(cmp.Or(w.topic, topicOf(&look.Wait{For: w.need}))).count += w.unnamed
		w.unnamed = 0
	}
}

// topicOf leaves out what changes from one wait to the next, such as an address or an owner.
func topicOf(w *look.Wait) string {
	what := cmp.Or(w.On.Name, w.On.Mirrors, look.SimpleName(w.On.Class), w.Peer)
	return strings.TrimSpace("waiting: " + string(cmp.Or(w.For, "unknown")) + " " + what)
}
