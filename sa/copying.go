package sa

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/host"
)

// examineHeap is examine for work that follows references through the heap.
func (j *JVM) examineHeap(ctx context.Context, result *Partial, read func(*moment) error) error {
	return j.examineFor(ctx, result, marking, read)
}

// examineThreads is examine for work that goes through the virtual threads, which may be few or millions.
// As with examineBriefly, read may be run twice.
func (j *JVM) examineThreads(ctx context.Context, result *Partial, read func(*moment) error) error {
	return j.examineBriefly(ctx, result, func(m *moment) error {
		if err := m.allowVirtualThreads(); err != nil {
			return err
		}
		return read(m)
	})
}

// examineBriefly is examine for work that is usually short. If read finds that it is not (see moment.allow),
// the target is let go, and read starts again as examineFor would run it. So it must replace its results, and not add to them.
func (j *JVM) examineBriefly(ctx context.Context, result *Partial, read func(*moment) error) error {
	var long *job
	gaps := len(result.Gaps)
	err := j.examine(ctx, result, func(m *moment) error {
		m.brief = j.moving() && !j.glancing()
		err := read(m)
		long = m.refused
		return err
	})
	if long == nil || ctx.Err() != nil {
		return err
	}
	result.Gaps = result.Gaps[:gaps]
	return j.examineFor(ctx, result, *long, read)
}

var errTooLong = debugger.Errorf(debugger.Interrupted, "this takes too long for a stop")

// allow is asked before a long job. It fails during a stop that is meant to be brief.
func (m *moment) allow(work job) error {
	if !m.brief {
		return nil
	}
	m.refused = cmp.Or(m.refused, &work)
	return errTooLong
}

func (m *moment) allowVirtualThreads() error {
	const few = 1000
	if !m.brief {
		return nil
	}
	if count := m.vm.EstimateVirtualThreads(); count > few {
		return m.allow(job{virtualThreads: count})
	}
	return nil
}

// examineFor stops a live target, copies it, lets it go, and then runs read on the copy.
// It runs read during the stop instead, if the job's plan says so.
func (j *JVM) examineFor(ctx context.Context, result *Partial, work job, read func(*moment) error) (err error) {
	defer contain(&err)()
	defer j.stopAfterAll()()
	if !j.moving() {
		return j.examine(ctx, result, read)
	}
	if size := j.size(ctx); work.isOnePass(size) {
		j.announce(work.inPlace(size))
		return j.examineBriefly(ctx, result, read)
	}
	copied, err := j.prepareCopy(ctx, work, javaOnly)
	if err != nil {
		return err
	}
	if copied == nil {
		return j.examine(ctx, result, read)
	}
	defer copied.Close()
	// What a stop that ends early has left out becomes gaps, as it does without a copy.
	stop, err := j.fill(ctx, copied, javaOnly)
	if stop == nil || err != nil && debugger.KindOf(err) != debugger.Interrupted {
		return err
	}
	return j.readFrom(ctx, result, stop, copied.Memory(ctx), asMoment(result, read))
}

// size is read from the running target, and is 0 if that fails.
func (j *JVM) size(ctx context.Context) (size targetSize) {
	if h, err := heap.Open(j.running(ctx)); err == nil {
		_, size.parsable = h.Collector.(heap.Parsable)
		size.heap = h.Used()
	}
	return size
}

// prepareCopy does all that can be done while the target runs. It returns nil if the job is better done in place.
func (j *JVM) prepareCopy(ctx context.Context, work job, keep keeperFor) (*debugger.Copy, error) {
	size := j.size(ctx)
	copied, err := debugger.PlanCopy(j.target, keep(j.running(ctx)))
	if err != nil {
		return nil, err
	}
	size.copy = copied.Size()
	var scratch *os.File
	defer func() { scratch.Close() }() // unless the copy has taken it
	plan, err := work.plan(size, debugger.MemoryRoom(), func() (room debugger.Room, err error) {
		if scratch, err = host.TempFile(work.scratchDir); err != nil {
			return room, fmt.Errorf("there is no place for it on disk: %w", err)
		}
		return debugger.FileRoom(scratch), nil
	})
	if err != nil {
		return nil, err
	}
	switch j.announce(plan); plan.Way {
	case CopyInMemory:
		err = copied.Reserve(ctx, nil)
	case CopyOnDisk:
		err, scratch = copied.Reserve(ctx, scratch), nil
	default:
		return nil, nil
	}
	if err != nil {
		copied.Close()
		return nil, err
	}
	return copied, nil
}

func (j *JVM) announce(plan Plan) {
	if limit := j.Options.MaxPause; limit > 0 {
		plan.Pause = min(plan.Pause, limit)
	}
	if j.Options.OnPlan != nil {
		j.Options.OnPlan(plan)
	}
}

// fill holds the target for as long as it takes to copy. With an error and a stop, the copy has a part of the target.
func (j *JVM) fill(ctx context.Context, copied *debugger.Copy, keep keeperFor) (*debugger.Stop, error) {
	stop, letGo, err := j.hold(ctx)
	if err != nil {
		return nil, err
	}
	defer letGo()
	return stop, copied.Fill(ctx, stop, keep(j.tables.At(stop.Memory(ctx))))
}
