package heap

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// zGranuleShift is the logarithm of the unit in which ZGC's tables cover the heap.
const zGranuleShift = 21

// openZGC chooses between two collectors that share little but the name. A VM
// that has both calls the older one X.
func openZGC(db *types.Database, heap Address) (Collector, error) {
	generational := db.Has("ZGlobalsForVMStructs::_ZPointerLoadGoodMask")
	if db.Has("XHeap") {
		var err error
		if generational, err = db.Enabled("ZGenerational"); err != nil {
			return nil, err
		}
	}
	if generational {
		return openGenerationalZGC(db, heap)
	}
	return openSingleZGC(db, heap)
}

// IsView reports whether a mapping is of ZGC's heap. That is a file in memory, which
// it may map several times, and outside the range that it says it has reserved.
func IsView(m debugger.Mapping) bool { return strings.Contains(m.Path, "java_heap") }

// A move is an entry of a forwarding table.
type move struct {
	// from counts units of the page's alignment from its start, and to is an offset into the heap.
	from, to Address
}

// A forwarding says where the objects of one page went.
type forwarding struct {
	start Address
	shift uint8
	// moves are sorted, which spares knowing the VM's hash function.
	moves []move
}

func newForwarding(start Address, shift uint8, moves []move) *forwarding {
	slices.SortFunc(moves, func(a, b move) int { return cmp.Compare(a.from, b.from) })
	return &forwarding{start, shift, moves}
}

// apply leaves the offset of an object that has not moved as it is.
func (f *forwarding) apply(offset Address) Address {
	if f == nil {
		return offset
	}
	i, found := slices.BinarySearchFunc(f.moves, (offset-f.start)>>f.shift, func(m move, from Address) int {
		return cmp.Compare(m.from, from)
	})
	if !found {
		return offset
	}
	return f.moves[i].to
}

// A forwardingTable finds the forwarding of an offset, through an array with a word for each granule.
type forwardingTable struct {
	db    *types.Database
	array Address
	read  func(word Address) (*forwarding, error)

	mu    sync.Mutex
	known map[Address]*forwarding
}

func (t *forwardingTable) at(offset Address) (*forwarding, error) {
	word, err := t.db.Memory().Pointer(t.array.Word(int(offset >> zGranuleShift)))
	if word == 0 {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	f, ok := t.known[word]
	if !ok {
		if f, err = t.read(word); err != nil {
			return nil, err
		}
		if t.known == nil {
			t.known = map[Address]*forwarding{}
		}
		t.known[word] = f
	}
	return f, nil
}

type zForwarding struct {
	Start  Address `vm:"ZForwarding::_virtual._start"`
	Shift  uint8   `vm:"ZForwarding::_object_alignment_shift"`
	Length int     `vm:"ZForwarding::_entries._length"`
	Size   int     `vm:"sizeof ZForwarding"`
}

type xForwarding struct {
	Start  Address `vm:"XForwarding::_virtual._start"`
	Shift  uint8   `vm:"XForwarding::_object_alignment_shift"`
	Length int     `vm:"XForwarding::_entries._length"`
	Size   int     `vm:"sizeof XForwarding"`
}

// newForwardingTable is for forwardings whose entries follow them.
func newForwardingTable[T zForwarding | xForwarding](db *types.Database, array Address) *forwardingTable {
	return &forwardingTable{db: db, array: array, read: func(addr Address) (*forwarding, error) {
		raw, err := types.Read[T](db, addr)
		if err != nil {
			return nil, err
		}
		header := zForwarding(raw)
		entries, err := db.Memory().Pointers(addr.Plus(header.Size).AlignUp(debugger.WordSize), header.Length)
		var moves []move
		for _, entry := range entries {
			if entry&1 != 0 {
				moves = append(moves, move{from: entry >> 46, to: entry >> 1 & (1<<45 - 1)})
			}
		}
		return newForwarding(header.Start, header.Shift, moves), err
	}}
}

// dereference replaces each pointer with the word that it points to, as ZGC exports its globals that way.
func dereference(db *types.Database, pointers ...*Address) (err error) {
	for _, p := range pointers {
		if *p != 0 && err == nil {
			*p, err = db.Memory().Pointer(*p)
		}
	}
	return err
}
