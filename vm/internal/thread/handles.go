package thread

import (
	"sync"
	"syscall"

	"example.com/jvmsa/vm/internal/layout"
)

// A HandleKind is the tag in the low bits of a jobject.
type HandleKind uint8

// The kinds.
const (
	LocalHandle  HandleKind = layout.LocalTag
	WeakHandle   HandleKind = layout.WeakTag
	GlobalHandle HandleKind = layout.GlobalTag
)

// NewLocal returns a slot that holds an object until the area is released.
func (t *Thread) NewLocal(o layout.Oop) layout.Address {
	area := &t.Java.Handles
	slot := area.Top
	if slot == area.End {
		t.growHandles()
	}
	*slot.Oop() = o
	area.Top += layout.WordSize
	return slot
}

func (t *Thread) growHandles() {
	if t.memory.Commit(t.memory.Committed+layout.PageSize, syscall.PROT_READ|syscall.PROT_WRITE) != nil {
		panic("a thread holds too many local references; native code should call DeleteLocalRef")
	}
	t.Java.Handles.End = t.memory.Committed
}

// A Storage hands out slots that live until they are deleted.
type Storage struct {
	Blocks **layout.HandleBlock
	mu     sync.Mutex
	free   []layout.Address
}

// New returns a slot that holds an object.
func (s *Storage) New(o layout.Oop) layout.Address {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == 0 {
		return layout.AddHandle(nil, s.Blocks, o)
	}
	slot := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	*slot.Oop() = o
	return slot
}

// Delete frees a slot.
func (s *Storage) Delete(slot layout.Address) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if *slot.Oop() != layout.FreeSlot {
		*slot.Oop() = layout.FreeSlot
		s.free = append(s.free, slot)
	}
}
