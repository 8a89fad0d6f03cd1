package sa

import (
	"context"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/sampling"
)

// glancing reports whether calls are to do without a stop. See [Options.Glance].
func (j *JVM) glancing() bool { return j.Options.Glance && j.moving() }

// glance stands in for a stop. It tells OnPause the longest that any one thread was stopped.
func (j *JVM) glance(ctx context.Context) (*debugger.Stop, error) {
	tracker, err := sampling.NewTracker(ctx, j.target, j.tables)
	if err != nil {
		return nil, err
	}
	defer tracker.Close()
	j.awaitCollection(ctx, collectionWait)
	stop, longest, err := tracker.Glance()
	if j.Options.OnPause != nil && longest > 0 {
		j.Options.OnPause(longest)
	}
	return stop, err
}

// stopAfterAll is for work that needs one moment. Use it as "defer j.stopAfterAll()()".
func (j *JVM) stopAfterAll() (restore func()) {
	before := j.Options.Glance
	j.Options.Glance = false
	return func() { j.Options.Glance = before }
}
