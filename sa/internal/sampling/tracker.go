// Package sampling reads a JVM that runs on: it samples the threads that are running, and looks at the rest as they sleep.
package sampling

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Tracker knows which of a process's threads is which of the JVM's. It is for one goroutine at a time.
type Tracker struct {
	sampler  *debugger.Sampler
	follower *runtime.Follower
	// java has the address of each Java thread, by its id as the JVM knows it, and ids is the reverse.
	java map[debugger.ThreadID]Address
	ids  map[Address]debugger.ThreadID
	// threads are those of the last poll.
	threads map[debugger.ThreadID]*thread
	polls   int
}

// A thread is an OS thread, with what a profile remembers of it.
type thread struct {
	*debugger.Activity
	// polled is the last poll that it was there for.
	polled int
	ledger
	// last is its latest sample, in a profile of waits.
	last sighting
	// name is the JVM's, once it has been read.
	name    string
	ofVM    bool
	samples int
	// stacks counts its samples by where they are.
	stacks map[*node]int
}

// title falls back on the kernel's name, which is cut short.
func (t *thread) title() string { return cmp.Or(t.name, t.Name) }

// withoutNumber makes one name of "GC Thread#0" and "GC Thread#1".
func withoutNumber(name string) string { return strings.TrimRight(name, "0123456789# ") }

// NewTracker fails for a core.
func NewTracker(ctx context.Context, target debugger.Target, tables *types.Database) (*Tracker, error) {
	sampler, err := debugger.NewSampler(target)
	if err != nil {
		return nil, err
	}
	return &Tracker{
		sampler: sampler, follower: runtime.NewFollower(tables.At(sampler.Memory(ctx))),
		java: map[debugger.ThreadID]Address{}, ids: map[Address]debugger.ThreadID{}, threads: map[debugger.ThreadID]*thread{},
	}, nil
}

// Close frees the files that it keeps open.
func (t *Tracker) Close() { t.sampler.Close() }

// poll returns the threads in ascending order of id.
func (t *Tracker) poll() ([]*thread, error) {
	activities, err := t.sampler.Poll()
	if err != nil {
		return nil, err
	}
	t.polls++
	all := make([]*thread, len(activities))
	for i, a := range activities {
		if t.threads[a.ID] == nil {
			t.threads[a.ID] = &thread{Activity: a}
		}
		all[i] = t.threads[a.ID]
		all[i].Activity, all[i].polled = a, t.polls
	}
	if len(t.threads) > len(all) {
		for id, known := range t.threads {
			if known.polled != t.polls {
				delete(t.threads, id)
				t.forget(t.java[known.InnerID])
			}
		}
	}
	return all, nil
}

// matchThreads brings java and ids up to date. It reads only the threads that are new.
func (t *Tracker) matchThreads() {
	t.sampler.Show(nil)
	listed, err := t.follower.Threads()
	isNew := func(addr Address) bool { return t.ids[addr] == 0 }
	// A list that is being replaced will be whole at the next try.
	if err != nil || len(listed) == len(t.ids) && !slices.ContainsFunc(listed, isNew) {
		return
	}
	slices.Sort(listed)
	for addr := range t.ids {
		if _, found := slices.BinarySearch(listed, addr); !found {
			t.forget(addr)
		}
	}
	for _, addr := range listed {
		if !isNew(addr) {
			continue
		}
		if id := t.follower.ThreadID(addr); id != 0 {
			t.java[id], t.ids[addr] = addr, id
		}
	}
}

func (t *Tracker) forget(addr Address) {
	if id := t.ids[addr]; t.java[id] == addr {
		delete(t.java, id)
	}
	delete(t.ids, addr)
	t.follower.Forget(addr)
}

// maxCStack is kept of a thread that runs no Java code.
const maxCStack = 256 << 10

// keep copies all that a stack is in. It runs while the thread is stopped.
func (t *Tracker) keep(sample *debugger.Sample) {
	if addr := t.java[t.threads[sample.ID].InnerID]; addr != 0 {
		t.follower.Keep(addr, sample)
	} else if cpu := sample.CPU(); cpu != nil && cpu.SP() < cpu.ThreadPointer() {
		// The C library puts a thread's descriptor at the end of its stack.
		sample.KeepStack(cpu.SP(), min(cpu.ThreadPointer(), cpu.SP().Plus(maxCStack)))
	}
}

func (t *Tracker) catch(threads []*thread) ([]*debugger.Sample, error) {
	activities := make([]*debugger.Activity, len(threads))
	for i, thread := range threads {
		activities[i] = thread.Activity
	}
	return t.sampler.Catch(activities, t.keep)
}

// Glance stands in for a stop, and stops only the Java threads that are running, each by itself.
// It also returns the longest that one was stopped.
func (t *Tracker) Glance() (stop *debugger.Stop, longest time.Duration, err error) {
	threads, err := t.poll()
	if err != nil {
		return nil, 0, err
	}
	t.matchThreads()
	samples, err := t.catch(slices.DeleteFunc(threads, func(thread *thread) bool {
		return !thread.Running || t.java[thread.InnerID] == 0
	}))
	for _, sample := range samples {
		longest = max(longest, sample.Held)
	}
	stop = t.sampler.Glance(samples)
	if err != nil {
		stop.Caveats = []string{err.Error()}
	}
	return stop, longest, nil
}
