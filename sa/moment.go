package sa

import (
	"context"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/roots"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// A moment is a stopped target, or a copy of one.
type moment struct {
	stop  *debugger.Stop
	db    *types.Database
	model *model.Model
	vm    *runtime.VM
	*Partial
	rootSet *roots.Set
	graphs  graphs
	// dump is set if that is what the moment is.
	dump *heapDump
	// brief is set during a stop that must not grow long, and refused is the first job that would have made it so.
	brief   bool
	refused *job
}

// examine runs read with the target stopped. It is for what takes milliseconds, and read must not block.
// For longer work there are examineBriefly, examineThreads and examineHeap.
func (j *JVM) examine(ctx context.Context, result *Partial, read func(*moment) error) error {
	if j.dump != nil {
		return j.dump.examine(ctx, result, read)
	}
	return j.whileStopped(ctx, result, asMoment(result, read))
}

// A reading is a call's work on one stop. The database's memory is the stop's, or a copy of it.
type reading func(*debugger.Stop, *types.Database) error

func asMoment(result *Partial, read func(*moment) error) reading {
	return func(stop *debugger.Stop, db *types.Database) error {
		m, err := newMoment(stop, db, result)
		if err != nil {
			return err
		}
		defer m.graphs.close()
		m.noteCollection()
		return read(m)
	}
}

func (m *moment) noteCollection() {
	if m.model.Collecting() {
		m.Gaps = append(m.Gaps, "the JVM is in the middle of a garbage collection, so objects may be wrong or missing")
	}
}

func newMoment(stop *debugger.Stop, db *types.Database, result *Partial) (*moment, error) {
	objects, err := model.Of(db)
	if err != nil {
		return nil, err
	}
	vm, err := runtime.New(db, stop.Threads)
	return &moment{stop: stop, db: db, model: objects, vm: vm, Partial: result}, err
}

// whileStopped is examine for what needs no Java objects.
func (j *JVM) whileStopped(ctx context.Context, result *Partial, read reading) (err error) {
	defer contain(&err)()
	stop, letGo, err := j.hold(ctx)
	if err != nil {
		return err
	}
	defer letGo()
	return j.readFrom(ctx, result, stop, stop.Memory(ctx), read)
}

// hold stops the target until letGo is called, unless it is frozen already.
func (j *JVM) hold(ctx context.Context) (stop *debugger.Stop, letGo func(), err error) {
	if j.Frozen() {
		return j.frozen, func() {}, nil
	}
	if j.glancing() {
		stop, err := j.glance(ctx)
		return stop, func() {}, err
	}
	stop, earlier, err := j.stopBetweenCollections(ctx, j.Options.MaxPause)
	return stop, func() {
		if pause := earlier + stop.Resume(); j.Options.OnPause != nil && pause > 0 {
			j.Options.OnPause(pause)
		}
	}, err
}

func (j *JVM) readFrom(ctx context.Context, result *Partial, stop *debugger.Stop, memory *debugger.Memory, read reading) error {
	result.Gaps = append(result.Gaps, stop.Caveats...)
	err := read(stop, j.tables.At(memory))
	// A cancelled call has gaps everywhere, and is no answer.
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	result.Gaps = slices.Compact(result.Gaps)
	if kind := debugger.KindOf(err); (kind == debugger.Unreadable || kind == debugger.Corrupt) &&
		isStarting(j.tables.At(memory)) {
		return debugger.Errorf(debugger.Unsupported, "the JVM is still starting, and has no threads yet; try again")
	}
	return err
}

// isStarting reports whether the VM has yet to add its first thread, before which its structures are half made.
func isStarting(db *types.Database) bool {
	threads, err := types.Globals[struct {
		Count int `vm:"Threads::_number_of_threads"`
	}](db)
	return err == nil && threads.Count == 0
}

// running returns the database for reading a target without stopping it.
func (j *JVM) running(ctx context.Context) *types.Database { return j.tables.At(j.target.Memory(ctx)) }

// newUnwinder opens a running target's libraries at once, since that must not wait for a disk during a stop.
func (j *JVM) newUnwinder(ctx context.Context) (*debugger.Unwinder, error) {
	unwinder, err := debugger.NewUnwinder(j.target, j.target.Memory(ctx))
	if err == nil && j.moving() {
		unwinder.Prepare()
	}
	return unwinder, err
}

// A live target that is collecting is given this long, and this many stops, to finish.
const (
	collectionWait = 2 * time.Second
	maxStops       = 5
)

// stopBetweenCollections also returns how long the stops that it gave up on took.
func (j *JVM) stopBetweenCollections(ctx context.Context, maxPause time.Duration) (*debugger.Stop, time.Duration, error) {
	deadline := time.Now().Add(collectionWait)
	var wasted time.Duration
	for attempt := 1; ; attempt++ {
		j.awaitCollection(ctx, time.Until(deadline))
		stop, err := j.target.Stop(ctx, maxPause)
		if err != nil || attempt == maxStops || time.Now().After(deadline) || !j.collecting(stop.Memory(ctx)) {
			return stop, wasted, err
		}
		wasted += stop.Resume()
	}
}

func (j *JVM) collecting(memory *debugger.Memory) bool {
	h, err := heap.Open(j.tables.At(memory))
	return j.Live() && err == nil && h.Collecting
}

func (j *JVM) awaitCollection(ctx context.Context, most time.Duration) {
	for deadline := time.Now().Add(most); j.collecting(j.target.Memory(ctx)) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
