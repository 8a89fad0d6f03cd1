package heap

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A Visitor is given each object, and the reader whose window is on it.
type Visitor func(*Reader, Header) error

// ErrEnough, from a Visitor, ends its own goroutine's share of Each without an error.
var ErrEnough = errors.New("enough objects")

// Objects is a set of objects, in parts that can be walked side by side.
type Objects interface {
	// Parts are in ascending order.
	Parts() []debugger.Range
	Walk(part int, r *Reader, visit Visitor) error
}

// Progress is told how many bytes are done.
type Progress func(done, total int64)

// Walkers is how many goroutines it pays to walk a heap with. More only wait for memory.
func Walkers() int { return min(runtime.GOMAXPROCS(0), 16) }

// Each walks the objects with a goroutine for each visitor. With one visitor, they come in ascending order.
func Each(u *oops.Universe, objects Objects, progress Progress, visitors ...Visitor) error {
	parts := objects.Parts()
	var total int64
	for _, part := range parts {
		total += int64(part.Size())
	}
	var next, done atomic.Int64
	var group errgroup.Group
	for _, visit := range visitors {
		group.Go(func() (err error) {
			// Nothing else can catch a fault on this goroutine, such as that of a mapped core that shrinks.
			debug.SetPanicOnFault(true)
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("the walk of the heap failed: %v", cause)
				}
			}()
			r := NewReader(u)
			for i := int(next.Add(1)) - 1; i < len(parts) && err == nil; i = int(next.Add(1)) - 1 {
				if err = objects.Walk(i, r, visit); u.Store != nil && err == nil {
					err = u.Err()
				}
				progress(done.Add(int64(parts[i].Size())), total)
			}
			if errors.Is(err, ErrEnough) {
				return nil
			}
			return err
		})
	}
	return group.Wait()
}
