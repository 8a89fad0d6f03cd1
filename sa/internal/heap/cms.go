package heap

import (
	"cmp"
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// cms has a young generation like Serial's, and an old one with free lists.
type cms struct {
	db   *types.Database
	heap Address
}

func openCMS(db *types.Database, heap Address) (Collector, error) { return cms{db, heap}, nil }

type freeListSpace struct {
	_          types.Struct `vm:"CompactibleFreeListSpace"`
	Bottom     Address      `vm:"_bottom"`
	End        Address      `vm:"_end"`
	Dictionary Address      `vm:"_dictionary"`
	Lists      types.Place  `vm:"_indexedFreeList[0]"`
	Linear     int          `vm:"_smallLinearAllocBlock._word_size"`
	ListCount  int          `vm:"CompactibleFreeListSpace::IndexSetSize,optional"`
	ListSize   int          `vm:"sizeof AdaptiveFreeList<FreeChunk>"`
	MinChunk   int          `vm:"sizeof FreeChunk"`
}

// freeLists is how many there are, in the VMs that do not say.
const freeLists = 257

// A freeList holds the free blocks of one size, which in words is its index.
type freeList struct {
	Count int `vm:"AdaptiveFreeList<FreeChunk>::_count"`
}

func (c cms) read() (contiguous, freeListSpace, error) {
	young, old, err := generations(c.db, c.heap)
	generation, oldErr := types.Read[struct {
		Space Address `vm:"ConcurrentMarkSweepGeneration::_cmsSpace"`
	}](c.db, old)
	space, spaceErr := types.Read[freeListSpace](c.db, generation.Space)
	return func() ([]bumpSpace, error) {
		return readSpaces[contiguousSpace](c.db, generationalNames, young.Eden, young.From, young.To)
	}, space, cmp.Or(err, oldErr, spaceErr)
}

func (c cms) Spaces() ([]Space, error) {
	young, old, err := c.read()
	if err != nil {
		return nil, err
	}
	large, err := types.Read[struct {
		Words int `vm:"AFLBinaryTreeDictionary::_total_size"`
	}](c.db, old.Dictionary)
	freeWords := old.Linear + large.Words
	for i := 0; i < cmp.Or(old.ListCount, freeLists) && err == nil; i++ {
		var list freeList
		list, err = types.Read[freeList](c.db, Address(old.Lists).Plus(i*old.ListSize))
		freeWords += i * list.Count
	}
	spaces, youngErr := young.Spaces()
	capacity := int(old.End - old.Bottom)
	return append(spaces, Space{"old", capacity - freeWords*debugger.WordSize, capacity}), cmp.Or(err, youngErr)
}

func (c cms) Regions() ([]Region, error) {
	young, old, err := c.read()
	if err != nil {
		return nil, err
	}
	regions, err := young.Regions()
	inMark, flagErr := c.db.Enabled("UseCompressedOops")
	return sorted(append(regions, Region{
		Range: debugger.Range{Start: old.Bottom, End: old.End}, HasDead: true,
		freeChunks: &freeChunkFormat{inMark: inMark, minSize: old.MinChunk},
	})), cmp.Or(err, flagErr)
}

// A freeChunkFormat tells the free blocks of the old generation from objects.
type freeChunkFormat struct {
	// inMark says that a block is marked in its first word, and not in its second.
	inMark bool
	// minSize is what any block takes, even one that holds a smaller object.
	minSize int
}

// size returns the size of the free block that starts with front, or 0 if it is an object.
func (f *freeChunkFormat) size(front []byte) int {
	const freeMask, free, sizeShift = 0x87, 0x81, 8
	first := binary.LittleEndian.Uint64(front)
	switch {
	case f.inMark && first&freeMask == free:
		return int(first>>sizeShift) * debugger.WordSize
	case !f.inMark && front[debugger.WordSize]&1 != 0:
		return int(first) * debugger.WordSize
	}
	return 0
}
