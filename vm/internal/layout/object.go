package layout

import "unsafe"

// An Oop points to a Java object. The collector may move the object at any safepoint.
type Oop Address

// Offsets in an object.
const (
	KlassOffset    = 8
	HeaderSize     = 12
	LengthOffset   = 12
	ElementsOffset = 16
)

// The bits of the mark word, an object's first.
const (
	LockMask   = 3
	FastLocked = 0 // the owner has the object on its lock stack
	Unlocked   = 1
	HasMonitor = 2 // the rest points to an ObjectMonitor
	Forwarded  = 3 // the rest points to the copy; only during a collection

	AgeShift  = 3
	AgeMask   = 15
	HashShift = 11
	HashMask  = 1<<31 - 1
)

// Mark returns the mark word.
func (o Oop) Mark() *uint64 { return (*uint64)(unsafe.Add(nil, o)) }

// KlassAddress returns where the object's class is.
func (o Oop) KlassAddress() Address { return Address(*(*uint32)(unsafe.Add(nil, o+KlassOffset))) }

// Klass returns the object's class.
func (o Oop) Klass() *Klass {
	return (*Klass)(unsafe.Add(nil, *(*uint32)(unsafe.Add(nil, o+KlassOffset))))
}

// Length returns the length of an array.
func (o Oop) Length() int32 { return *(*int32)(unsafe.Add(nil, o+LengthOffset)) }

// Field returns the address of a field.
func (o Oop) Field(offset int32) Address { return Address(o) + Address(offset) }

// Element returns the address of an element that is 1<<shift bytes long.
func (o Oop) Element(index int32, shift uint8) Address {
	return Address(o) + ElementsOffset + Address(index)<<shift
}

// Format writes the header of a new object into zeroed memory.
func (o Oop) Format(klass Address) {
	*(*[2]uint64)(unsafe.Add(nil, o)) = [2]uint64{Unlocked, uint64(klass)}
}

// Size returns the object's size in bytes.
func (o Oop) Size() int {
	switch k := o.Klass(); {
	case k.LayoutHelper < 0:
		return k.ArraySize(int(o.Length()))
	case k.Kind == MirrorKind:
		return int(*o.Field(Shared.MirrorSizeOffset).I32()) * WordSize
	default:
		return k.InstanceSize()
	}
}

// MirroredKlass returns the class that a java.lang.Class stands for, or nil.
func (o Oop) MirroredKlass() *Klass { return *At[*Klass](o.Field(Shared.MirrorKlassOffset)) }

// An OopHandle points to a slot that the collector keeps current.
type OopHandle struct {
	Slot Address `vm:"_obj,oop*"`
}

// FreeSlot fills a slot of a HandleBlock that is not in use.
const FreeSlot Oop = 1

// A HandleBlock is a run of slots. Blocks form lists, newest first.
type HandleBlock struct {
	Next     *HandleBlock `vm:"_next"`
	Slots    Address      `vm:"_slots,oop*"`
	Top      int32        `vm:"_top"`
	Capacity int32        `vm:"_capacity"`
}

// Visit calls visit for each slot in the list that holds an object.
func (b *HandleBlock) Visit(visit func(*Oop)) {
	for ; b != nil; b = b.Next {
		slots := SliceAt[Oop](b.Slots, int(b.Top))
		for i, o := range slots {
			if o > FreeSlot {
				visit(&slots[i])
			}
		}
	}
}

// AddHandle stores an object in a new slot of a list. The caller serialises calls.
func AddHandle(arena *Arena, list **HandleBlock, o Oop) Address {
	const smallest, largest = 8, 1024
	block := *list
	if block == nil || block.Top == block.Capacity {
		capacity := int32(smallest)
		if block != nil {
			capacity = min(2*block.Capacity, largest)
		}
		block = At[HandleBlock](arena.Allocate(SizeOf[HandleBlock]()))
		*block = HandleBlock{Next: *list, Slots: arena.Allocate(int(capacity) * WordSize), Capacity: capacity}
		*list = block
	}
	slot := block.Slots.Plus(int(block.Top) * WordSize)
	*slot.Oop() = o
	block.Top++
	return slot
}

// Values of ObjectMonitor.Owner that are no thread's id.
const (
	NoOwner        = 0
	AnonymousOwner = 1 // whoever has the object on its lock stack
)

// An ObjectMonitor is an inflated lock.
type ObjectMonitor struct {
	Mark        uint64    `vm:"_metadata,uintptr_t"` // displaced from the object
	Handle      OopHandle `vm:"_object,WeakHandle"`  // points to Object
	Owner       int64     `vm:"_owner"`
	Recursions  int64     `vm:"_recursions,intx"`
	Contentions int32     `vm:"_contentions"`
	Waiters     int32     `vm:"_waiters"`
	Signal      uint32    // a futex: 1 while a contender is being woken
	Object      Oop
}

// A Space is a run of objects.
type Space struct {
	Bottom Address `vm:"_bottom,HeapWord*"`
	Top    Address `vm:"_top,HeapWord*"`
	End    Address `vm:"_end,HeapWord*"`
}

// Used returns the bytes that are allocated.
func (s *Space) Used() int { return int(s.Top - s.Bottom) }

// CollectedHeap is the part of a heap that does not depend on its collector.
type CollectedHeap struct {
	Vtable      Address
	Collections uint32  `vm:"_total_collections"`
	Collecting  bool    `vm:"_is_stw_gc_active"`
	Start       Address `vm:"_reserved._start,HeapWord*"`
	Words       uint64  `vm:"_reserved._word_size,size_t"`
}

// GenerationalHeap is the VM's heap. To is empty between collections.
type GenerationalHeap struct {
	CollectedHeap
	Old  Space `vm:"_old"`
	Eden Space `vm:"_eden"`
	From Space `vm:"_from"`
	To   Space `vm:"_to"`
}
