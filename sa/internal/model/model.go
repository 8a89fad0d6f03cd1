// Package model joins the readers of one moment of a JVM. The public packages
// reach them through it, and so keep internal types out of their signatures.
package model

import (
	"sync"

	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A Model is the objects, heap and stacks of a JVM at one moment.
type Model struct {
	*oops.Universe
	// Heap is nil for a stored heap, and only that has Recorded threads.
	Heap     *heap.Heap
	Recorded []RecordedThread
	// Walker is made when first asked for, so that a damaged code cache costs only the stacks.
	Walker func() (frames.Walker, error)
}

// Of returns the model of a database's moment.
func Of(db *types.Database) (*Model, error) { return types.Once(db, build) }

func build(db *types.Database) (*Model, error) {
	h, err := heap.Open(db)
	if err != nil {
		return nil, err
	}
	u, err := oops.NewUniverse(db, h.Barrier())
	if err == nil && !h.Collecting {
		err = u.CheckLayout()
	}
	if err != nil {
		return nil, err
	}
	return &Model{
		Universe: u, Heap: h, Walker: sync.OnceValues(func() (frames.Walker, error) { return frames.NewWalker(u) }),
	}, nil
}

// Used is how many bytes the heap holds, or 0 if that is not known.
func (m *Model) Used() int64 {
	if m.Heap == nil {
		return 0
	}
	return m.Heap.Used()
}

// Collecting reports whether objects are being moved, so that none can be trusted.
func (m *Model) Collecting() bool { return m.Heap != nil && m.Heap.Collecting }

// Advance is for a memory that has turned to a later moment, in which no class has been unloaded.
// It keeps what is known of classes and methods, and has the rest checked or read again.
func (m *Model) Advance() error {
	if m.Heap.Barrier() != nil {
		h, err := heap.Open(m.DB)
		if err != nil {
			return err
		}
		m.Heap = h
		m.SetBarrier(h.Barrier())
	}
	if m.IsOwnVM() {
		return nil // nothing is kept of its code
	}
	cache, err := code.Of(m.DB)
	if err != nil {
		return err
	}
	return cache.Advance()
}
