package debugger

import (
	"context"
	"os"
	"runtime"
)

// A Snapshot is a copy of a stopped process, on its way to becoming a core file.
type Snapshot struct {
	// Kernel is kept too, if it is set. It is best read just before the stop, which wakes every thread.
	Kernel *Kernel

	copy *Copy
}

// Snapshot returns a filled copy as a core. The copy must stay open until that is written.
func (c *Copy) Snapshot() *Snapshot { return &Snapshot{copy: c} }

// TakeSnapshot copies the parts of each mapping that keep returns, into
// scratch. The target can resume as soon as it returns.
func TakeSnapshot(
	ctx context.Context, target Target, stop *Stop, scratch *os.File, keep func(Mapping) []Range,
) (*Snapshot, error) {
	c, err := newCopy(target)
	if err != nil {
		return nil, err
	}
	c.store = newFileStore(scratch, false)
	if err := c.Fill(ctx, stop, keep); err != nil {
		c.Close()
		return nil, err
	}
	s := c.Snapshot()
	runtime.AddCleanup(s, (*Copy).Close, c)
	return s, nil
}
