package runtime

import (
	"cmp"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/types"
)

// cacheLife bounds the memory that a Follower's caches take, and how long a renamed thread keeps its old name.
const cacheLife = 2 * time.Second

// A Follower reads the stacks of a JVM that runs on, from a [debugger.Sampler]'s memory. It keeps classes, methods
// and code from one sample to the next, until a class is unloaded or that code is freed.
type Follower struct {
	db *types.Database
	// vm is nil until it is needed. It is good while there has been no unloading since it was born.
	vm       *VM
	born     time.Time
	unloaded int
	// unloadedAt is where the VM counts the classes that it has unloaded, or 0.
	unloadedAt Address
	summaries  map[Address]ThreadSummary
}

// A ThreadSummary is what a Follower says of a Java thread.
type ThreadSummary struct {
	Name string
	// Hidden marks one of the VM's own, such as a compiler's.
	Hidden bool
}

// NewFollower takes a database whose memory is a sampler's.
func NewFollower(db *types.Database) *Follower {
	f := &Follower{db: db}
	_ = eachCounter(db, func(counter Counter, value Address) { // the VM may keep none
		if counter.Name == "java.cls.unloadedClasses" {
			f.unloadedAt = value
		}
	})
	return f
}

// Advance must be called each time that the memory turns to another sample.
func (f *Follower) Advance() error {
	if f.vm != nil && time.Since(f.born) < cacheLife && f.unloadings() == f.unloaded {
		return f.vm.model.Advance()
	}
	return f.renew()
}

func (f *Follower) renew() (err error) {
	f.born, f.summaries = time.Now(), map[Address]ThreadSummary{}
	if f.vm, err = New(f.db.At(f.db.Memory()), nil); err == nil {
		f.unloaded = f.unloadings()
	}
	return err
}

// unloadings changes whenever a class may have been unloaded. Without counters, that is at each collection.
func (f *Follower) unloadings() int {
	if f.unloadedAt == 0 {
		h, err := heap.Open(f.db)
		if err != nil {
			return -1
		}
		return h.Collections
	}
	count, _ := f.db.Memory().Int(f.unloadedAt, debugger.WordSize) // then nothing else can be read either
	return count
}

// Threads lists the addresses of the Java threads. The list may change as it is read, so check each with ThreadID.
func (f *Follower) Threads() ([]Address, error) { return (&VM{db: f.db}).threadAddresses() }

// ThreadID returns the id of a Java thread's OS thread, as the JVM knows it, or 0.
func (f *Follower) ThreadID(thread Address) debugger.ThreadID {
	os, _ := osThreadOf(f.db, thread) // a thread that has ended has none
	raw, _ := types.Read[osThread](f.db, os)
	return raw.ID
}

// Summary returns false for a thread that is starting, ending, or being moved by the collector.
func (f *Follower) Summary(thread Address) (ThreadSummary, bool) {
	summary, known := f.summaries[thread]
	if known {
		return summary, true
	}
	clear(f.vm.byObject)
	t, err := f.vm.readJavaThread(thread, osIndex{})
	if err != nil || t.Unreadable != nil || t.Object == 0 {
		return summary, false
	}
	summary.Name = t.Name
	// An application's thread may take such a name, but it has frames.
	if i := slices.IndexFunc(subtypes, func(s subtype) bool { return s.givenName.MatchString(t.Name) }); i >= 0 {
		stack := t.walk()
		summary.Hidden = subtypes[i].wrap(t).HiddenFromExternalView() && len(stack.Frames) == 0 && stack.Err == nil
	}
	f.summaries[thread] = summary
	return summary, true
}

// Forget is for a thread that has ended, since the next may have its address.
func (f *Follower) Forget(thread Address) { delete(f.summaries, thread) }

// Keep has a sample copy all that its thread's frames are in. It needs no Advance, unless there is a virtual thread.
func (f *Follower) Keep(thread Address, sample *debugger.Sample) {
	// What cannot be read now fails again in Calls.
	mounted, _ := frames.Keep(f.db, thread, sample)
	if mounted != 0 && f.vm != nil && f.vm.model.Advance() == nil {
		frames.KeepChunks(f.vm.model.Universe, mounted, sample)
	}
}

// Calls returns a thread's frames without their locks, and with an unwinder its C frames too.
// Of a carrier it returns those of the virtual thread. With an error, it returns what could be read.
func (f *Follower) Calls(thread Address, os *debugger.Thread, u *debugger.Unwinder) (calls []Frame, virtual bool, err error) {
	t := &JavaThread{vm: f.vm, ThreadBase: ThreadBase{Instance: types.Instance{Address: thread}, OS: os}}
	// The fault may be the cache's, as after a class has been redefined.
	if t.walk().Err != nil && time.Since(f.born) > cacheLife/10 {
		if err := f.renew(); err != nil {
			return nil, false, err
		}
		return f.Calls(thread, os, u)
	}
	if virtual = t.walk().Mounted > 0; virtual {
		t = &JavaThread{vm: f.vm, Virtual: true, Carrier: t}
	}
	walked, err := t.ownFrames()
	calls = make([]Frame, len(walked))
	for i := range walked {
		calls[i], _ = f.vm.describe(&walked[i]) // it has its names even without its line or module
	}
	if u != nil {
		var mixErr error
		calls, mixErr = t.mix(calls, u)
		err = cmp.Or(err, mixErr)
	}
	return calls, virtual, err
}
