package footprint

import (
	"errors"
	"path"
	"regexp"

	"example.com/jvmsa/sa/debugger"
)

// glibc exports none of this. The facts are from its malloc/malloc.c and malloc/arena.c, and each is checked where it is used.
const (
	// binCount is of the lists of free chunks, whose heads are two words each. The last list is never used.
	binCount = 127
	binsSize = binCount * 2 * debugger.WordSize
	// afterBins is the bitmap of bins, which the link to the next arena follows.
	afterBins = 16
	// farthestBins bounds the fields before the bins, which have changed between releases.
	// The last two are top and last_remainder.
	farthestBins = 160
	// A chunk starts with the size of the one before, and its own. If it is free, its links follow.
	chunkHeader = 2 * debugger.WordSize
	chunkFlags  = 7
	// heapSize is what each part of a thread's arena reserves, and is aligned to.
	heapSize = 64 << 20

	mostArenas = 1 << 14
	// mostChunksLive keeps a running JVM from being held for long.
	mostChunksLive = 200_000
	mostChunks     = 1 << 27
)

var (
	libcName     = regexp.MustCompile(`^libc(\.so\.6|-2\.[0-9.]+\.so)`)
	errBusyArena = errors.New("a list of free memory is broken, as it is while a thread is inside malloc")
	errFragments = errors.New("there are too many free pieces to count while the JVM is stopped; a snapshot has them")
)

// A malloc is the state of glibc's allocator.
type malloc struct {
	// heaps are the memory of the arenas, and free counts the bytes in them that are not in use.
	heaps []debugger.Range
	free  int64
	// mapped counts the large blocks, each of which has a mapping to itself.
	mapped int64
}

type mallocReader struct {
	*debugger.Memory
	// binsAt is the offset of the bins in an arena.
	binsAt     int
	chunksLeft int
}

// readMalloc returns nil for a process without glibc, or with another allocator in its place.
func (p *Process) readMalloc(mappings []debugger.Mapping) (*malloc, error) {
	r := &mallocReader{Memory: p.Model.Memory, chunksLeft: mostChunks}
	if p.Target.Live() {
		r.chunksLeft = mostChunksLive
	}
	for _, m := range mappings {
		if !m.Writable || !libcName.MatchString(path.Base(m.File())) {
			continue
		}
		data, err := r.Pointers(m.Start, m.Size()/debugger.WordSize)
		if err != nil {
			return nil, err
		}
		if arenas := r.findArenas(m.Start, data); arenas != nil {
			return r.read(arenas, data, mappings)
		}
	}
	return nil, nil
}

// findArenas looks in libc's variables for an empty last bin, from which the links lead round to the same arena.
func (r *mallocReader) findArenas(start Address, data []Address) []Address {
	for i := 0; i+1 < len(data); i++ {
		lastBin := start.Word(i)
		if head := lastBin.Plus(-chunkHeader); data[i] != head || data[i+1] != head {
			continue
		}
		for r.binsAt = 2 * debugger.WordSize; r.binsAt <= farthestBins; r.binsAt += debugger.WordSize {
			if ring := r.ring(lastBin.Word(2).Plus(-binsSize - r.binsAt)); ring != nil {
				return ring
			}
		}
	}
	return nil
}

func (r *mallocReader) ring(first Address) (arenas []Address) {
	for arena := first; len(arenas) < mostArenas; {
		arenas = append(arenas, arena)
		next, err := r.Pointer(arena.Plus(r.binsAt + binsSize + afterBins))
		if next == first {
			return arenas
		}
		// Each other arena lies at the front of a heap, whose first word points to it.
		if owner, _ := r.Pointer(next &^ (heapSize - 1)); err != nil || next == 0 || owner != next {
			return nil
		}
		arena = next
	}
	return nil
}

func (r *mallocReader) read(arenas, variables []Address, mappings []debugger.Mapping) (*malloc, error) {
	m := &malloc{}
	for i, arena := range arenas {
		bins := arena.Plus(r.binsAt)
		top, err := r.Pointer(bins.Word(-2))
		if err != nil {
			return nil, err
		}
		// An arena that has never been used has its top in its own bins.
		if top == bins.Word(-2) {
			continue
		}
		topSize, err := r.chunkSize(top)
		if err != nil {
			return nil, err
		}
		free, err := r.freeInBins(bins)
		if err != nil {
			return nil, err
		}
		m.free += int64(topSize) + free
		if i == 0 {
			mapping, _ := debugger.MappingAt(mappings, top)
			m.heaps = append(m.heaps, debugger.Range{Start: mapping.Start, End: top.Plus(topSize)})
			m.mapped = mappedBytes(variables, mapping.Start)
		} else if m.heaps, err = r.appendHeaps(m.heaps, arena, top); err != nil {
			return nil, err
		}
	}
	if len(m.heaps) == 0 {
		return nil, nil
	}
	return m, nil
}

func (r *mallocReader) chunkSize(chunk Address) (int, error) {
	size, err := r.Int(chunk.Word(1), debugger.WordSize)
	return size &^ chunkFlags, err
}

// freeInBins checks that each chunk links back to the one before it.
func (r *mallocReader) freeInBins(bins Address) (free int64, err error) {
	for bin := range binCount {
		head := bins.Word(2 * bin).Plus(-chunkHeader)
		chunk, err := r.Pointer(head.Word(2))
		if err != nil {
			return 0, err
		}
		for previous := head; chunk != head; r.chunksLeft-- {
			words, err := r.Pointers(chunk, 4)
			switch {
			case debugger.KindOf(err) == debugger.Interrupted:
				return 0, err
			case err != nil || words[3] != previous:
				return 0, errBusyArena
			case r.chunksLeft == 0:
				return 0, errFragments
			}
			free, previous, chunk = free+int64(words[1]&^chunkFlags), chunk, words[2]
		}
	}
	return free, nil
}

// appendHeaps follows a heap_info, which has its arena, the heap before it, and its size.
func (r *mallocReader) appendHeaps(heaps []debugger.Range, arena, top Address) ([]debugger.Range, error) {
	for heap := top &^ (heapSize - 1); heap != 0; {
		info, err := r.Pointers(heap, 3)
		if err != nil {
			return nil, err
		}
		if info[0] != arena || info[2] > heapSize || len(heaps) > mostArenas*16 {
			return nil, errBusyArena
		}
		heaps, heap = append(heaps, debugger.Range{Start: heap, End: heap + info[2]}), info[1]
	}
	return heaps, nil
}

// mappedBytes finds malloc_par by its sbrk_base, which follows the bytes that are mapped, and the most that have been.
func mappedBytes(variables []Address, base Address) int64 {
	const page = 4096
	for i := 2; i < len(variables); i++ {
		now, most := variables[i-2], variables[i-1]
		if variables[i]&^(page-1) == base && now%page == 0 && most%page == 0 && now <= most {
			return int64(now)
		}
	}
	return 0
}
