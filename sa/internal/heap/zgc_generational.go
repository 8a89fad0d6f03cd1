package heap

import (
	"cmp"
	"math/bits"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A colour is the low 16 bits of a reference in the heap. Its one set bit
// among the top four counts each generation's relocations, modulo two.
type colour uint16

const (
	remapShift        = 12
	remembered colour = 0x30

	youngMoved = 1
	oldMoved   = 2
)

func (c colour) remapIndex() int { return bits.TrailingZeros16(uint16(c >> remapShift)) }
func (c colour) valid() bool     { return bits.OnesCount16(uint16(c>>remapShift)) == 1 }

type generationalZGC struct {
	db         *types.Database
	heap       generationalZHeap
	port       *arch.HotSpot
	good       colour
	offsetMask Address
	young, old *forwardingTable

	mu     sync.Mutex
	stacks map[Address]stackColours
}

type generationalZHeap struct {
	_         types.Struct `vm:"ZCollectedHeap"`
	Start     types.Place  `vm:"_heap"`
	Size      int          `vm:"sizeof ZHeap"`
	Allocator types.Place  `vm:"_heap._page_allocator"`
	PageTable types.Place  `vm:"_heap._page_table"`
	Globals   Address      `vm:"ZGlobalsForVMStructs::_instance_p"`

	Used       int     `vm:"_heap._page_allocator._used,optional"`
	Capacity   int     `vm:"_heap._page_allocator._capacity,optional"`
	Partitions Address `vm:"_heap._page_allocator._partitions._addr,optional"`
	Nodes      uint16  `vm:"ZNUMA::_count,optional"`
}

func openGenerationalZGC(db *types.Database, addr Address) (Collector, error) {
	heap, err := types.Read[generationalZHeap](db, addr)
	masks, masksErr := types.Read[struct {
		Good   Address `vm:"ZGlobalsForVMStructs::_ZPointerLoadGoodMask"`
		Offset Address `vm:"ZGlobalsForVMStructs::_ZAddressOffsetMask"`
	}](db, heap.Globals)
	if err := cmp.Or(err, masksErr, dereference(db, &masks.Good, &masks.Offset)); err != nil {
		return nil, err
	}
	a, err := oops.ArchOf(db)
	if err != nil {
		return nil, err
	}
	z := &generationalZGC{db: db, heap: heap, port: &a.HotSpot, offsetMask: masks.Offset, stacks: map[Address]stackColours{}}
	z.good = z.colourOf(masks.Good)
	return z, z.findForwardingTables()
}

// colourOf takes it from the low bits of a word.
func (z *generationalZGC) colourOf(word Address) colour {
	if z.port.ZGCInvertsRemap {
		word ^= 0xf << remapShift
	}
	return colour(word)
}

func (z *generationalZGC) Spaces() ([]Space, error) {
	// Each NUMA node's partition has a page of its own. That is not exported, so the figures are checked.
	const partitionStride = 4096
	if err := cmp.Or(
		z.db.Require("ZPageAllocator::_used", "ZPageAllocator::_partitions"),
		z.db.Require("ZPageAllocator::_capacity", "ZNUMA::_count")); err != nil {
		return nil, err
	}
	total := Space{"heap", z.heap.Used, z.heap.Capacity}
	for node := range int(z.heap.Nodes) {
		partition, err := types.Read[struct {
			Used     int `vm:"ZPartition::_used"`
			Capacity int `vm:"ZPartition::_capacity"`
		}](z.db, z.heap.Partitions.Plus(node*partitionStride))
		if err != nil {
			return nil, err
		}
		if partition.Used < 0 || partition.Capacity < 0 || (partition.Used|partition.Capacity)%(1<<zGranuleShift) != 0 {
			return nil, unrecognised("its partitions")
		}
		total.Used, total.Capacity = total.Used+partition.Used, total.Capacity+partition.Capacity
	}
	return []Space{total}, nil
}

func (z *generationalZGC) Load(reference Address) (Address, error) {
	c := z.colourOf(reference)
	if reference == Address(uint16(reference)) {
		return 0, nil
	}
	if !c.valid() {
		return 0, corrupt("%v is not a ZGC reference", reference)
	}
	return z.remap(reference>>cmp.Or(z.port.ZGCShift, remapShift+1+c.remapIndex()), c)
}

func (z *generationalZGC) LoadFromStack(place oops.StackPlace, reference Address) (Address, error) {
	c, err := z.colourAt(place)
	if err != nil {
		return 0, err
	}
	return z.remap(reference, c&^remembered)
}

// remap applies the relocation that an address of a colour has missed, if any.
func (z *generationalZGC) remap(addr Address, c colour) (Address, error) {
	moved := c.remapIndex() ^ z.good.remapIndex()
	if moved == youngMoved|oldMoved && c&remembered == remembered {
		moved = oldMoved
	}
	offset := addr & z.offsetMask
	var f *forwarding
	var err error
	if moved&youngMoved != 0 {
		f, err = z.young.at(offset)
	}
	if moved&oldMoved != 0 && f == nil && err == nil {
		f, err = z.old.at(offset)
	}
	return addr&^z.offsetMask | f.apply(offset), err
}

func unrecognised(what string) error {
	return debugger.Errorf(debugger.Unsupported, "this JVM's ZGC keeps %s in a way that sa does not know", what)
}
