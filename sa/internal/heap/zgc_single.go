package heap

import (
	"cmp"
	"math/bits"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// singleZGC is ZGC without generations. A reference is an offset with a colour
// above it, and the heap is mapped once for each colour.
type singleZGC struct {
	singleZGlobals
	usage      Space
	forwarding *forwardingTable
}

type singleZGlobals struct {
	_          types.Struct `vm:"XGlobalsForVMStructs|ZGlobalsForVMStructs"`
	Good       Address      `vm:"_XAddressGoodMask|_ZAddressGoodMask"`
	Stale      Address      `vm:"_XAddressWeakBadMask|_ZAddressWeakBadMask"`
	OffsetMask Address      `vm:"_XAddressOffsetMask|_ZAddressOffsetMask,optional"`
	// FixedOffsetMask is for the first version, whose address layout is constant.
	FixedOffsetMask Address `vm:"ZAddressOffsetMask,optional"`
}

func openSingleZGC(db *types.Database, addr Address) (Collector, error) {
	heap, err := types.Read[struct {
		_          types.Struct `vm:"XCollectedHeap|ZCollectedHeap"`
		Globals    Address      `vm:"XGlobalsForVMStructs::_instance_p|ZGlobalsForVMStructs::_instance_p"`
		Used       int          `vm:"_heap._page_allocator._used"`
		Capacity   int          `vm:"_heap._page_allocator._capacity|_heap._page_allocator._physical._capacity"`
		Forwarding Address      `vm:"_heap._forwarding_table._map._map|_heap._pagetable._map._map"`
	}](db, addr)
	if err != nil {
		return nil, err
	}
	z := &singleZGC{usage: Space{"heap", heap.Used, heap.Capacity}}
	if z.singleZGlobals, err = types.Read[singleZGlobals](db, heap.Globals); err != nil {
		return nil, err
	}
	err = dereference(db, &z.Good, &z.Stale, &z.OffsetMask)
	z.OffsetMask = cmp.Or(z.OffsetMask, z.FixedOffsetMask)
	switch {
	case db.Has("XForwarding"):
		z.forwarding = newForwardingTable[xForwarding](db, heap.Forwarding)
	case db.Has("ZForwarding"):
		z.forwarding = newForwardingTable[zForwarding](db, heap.Forwarding)
	default:
		z.forwarding = newPageForwardingTable(db, heap.Forwarding)
	}
	return z, err
}

// newPageForwardingTable is for the first version, where each page has its own table.
func newPageForwardingTable(db *types.Database, pageTable Address) *forwardingTable {
	return &forwardingTable{db: db, array: pageTable, read: func(entry Address) (*forwarding, error) {
		const relocating, empty, toBits, small = 1, ^Address(0), 42, 0
		if entry&relocating == 0 {
			return nil, nil
		}
		page, err := types.Read[struct {
			_           types.Struct `vm:"ZPage"`
			Type        uint8        `vm:"_type"`
			Start       Address      `vm:"_virtual._start"`
			Table       Address      `vm:"_forwarding._table"`
			Length      int          `vm:"_forwarding._size"`
			MediumShift uint8        `vm:"ZObjectAlignmentMediumShift"`
		}](db, entry&^relocating)
		entries, entriesErr := db.Memory().Pointers(page.Table, page.Length)
		alignment, flagErr := db.IntFlag("ObjectAlignmentInBytes")
		var moves []move
		for _, entry := range entries {
			if entry != empty {
				moves = append(moves, move{from: entry >> toBits, to: entry & (1<<toBits - 1)})
			}
		}
		shift := page.MediumShift
		if page.Type == small {
			shift = uint8(bits.TrailingZeros(uint(alignment)))
		}
		return newForwarding(page.Start, shift, moves), cmp.Or(err, entriesErr, flagErr)
	}}
}

func (z *singleZGC) Spaces() ([]Space, error) { return []Space{z.usage}, nil }

func (z *singleZGC) Load(reference Address) (Address, error) {
	offset := reference & z.OffsetMask
	if reference&z.Stale == 0 {
		return offset | z.Good, nil
	}
	f, err := z.forwarding.at(offset)
	return f.apply(offset) | z.Good, err
}

func (z *singleZGC) LoadFromStack(_ oops.StackPlace, reference Address) (Address, error) {
	return z.Load(reference)
}
