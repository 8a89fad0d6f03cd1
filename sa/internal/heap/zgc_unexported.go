package heap

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// This file has what the type database does not say about generational ZGC.

// findForwardingTables finds each generation by its pointers to the page
// allocator and the page table. Its id comes before them, and its table after.
func (z *generationalZGC) findForwardingTables() error {
	words, err := z.db.Memory().Pointers(Address(z.heap.Start), z.heap.Size/debugger.WordSize)
	tables := map[uint8]*forwardingTable{}
	found := 0
	for i := 1; i+3 < len(words); i++ {
		if words[i] == Address(z.heap.Allocator) && words[i+1] == Address(z.heap.PageTable) {
			tables[uint8(words[i-1])] = newForwardingTable[zForwarding](z.db, words[i+3])
			found++
		}
	}
	if z.young, z.old = tables[0], tables[1]; found != 2 || z.young == nil || z.old == nil {
		return cmp.Or(err, unrecognised("its forwarding tables"))
	}
	return nil
}

// References in a stack have no colour of their own. A thread brings its
// frames up to date lazily, from the top, and watermarks say how far each
// colour reaches.
type watermark struct {
	colour colour
	// reach is the highest stack pointer with that colour, or 0 for all.
	reach Address
}

// stackColours are a thread's watermarks, newest first.
type stackColours []watermark

func (z *generationalZGC) colourAt(place oops.StackPlace) (colour, error) {
	if place.ChunkData != 0 {
		word, err := z.db.Memory().Pointer(place.ChunkData)
		if err == nil && !z.colourOf(word).valid() {
			err = unrecognised("the colour of a stack chunk")
		}
		return z.colourOf(word), err
	}
	z.mu.Lock()
	defer z.mu.Unlock()
	marks, known := z.stacks[place.Thread]
	if !known {
		var err error
		if marks, err = z.readStackColours(place.Thread); err != nil {
			return 0, err
		}
		z.stacks[place.Thread] = marks
	}
	for _, mark := range marks {
		if mark.reach == 0 || place.SP <= mark.reach {
			return mark.colour, nil
		}
	}
	return 0, unrecognised("the colours of a stack")
}

// Word indexes into a StackWatermark, and its iterator.
const (
	watermarkState    = 1
	watermarkThread   = 4
	watermarkIterator = 5
	watermarkWords    = 48
	iteratorCaller    = 1
	maxOldWatermarks  = 3
)

func (z *generationalZGC) readStackColours(thread Address) (stackColours, error) {
	words, err := z.findWatermark(thread)
	if err != nil {
		return nil, err
	}
	// The state is the colour, above a bit that says that the whole stack has it.
	state := uint32(words[watermarkState])
	marks := stackColours{{colour: z.colourOf(Address(state >> 1))}}
	if state&1 != 0 {
		return marks, nil
	}
	if marks[0].reach, err = z.db.Memory().Pointer(words[watermarkIterator].Word(iteratorCaller)); err != nil {
		return nil, err
	}
	// The older marks are an array of pairs, with the index of the newest after it.
	for i := watermarkIterator + 1; i+2*maxOldWatermarks < len(words); i++ {
		newest := int(uint32(words[i+2*maxOldWatermarks]))
		if c := z.colourOf(words[i]); words[i]>>16 == 0 && c.valid() && newest < maxOldWatermarks {
			for ; newest >= 0; newest-- {
				marks = append(marks, watermark{z.colourOf(words[i+2*newest]), words[i+2*newest+1]})
			}
			break
		}
	}
	return marks, nil
}

// findWatermark searches a thread for the pointer to a structure that points back, and has a colour.
func (z *generationalZGC) findWatermark(thread Address) ([]Address, error) {
	layout, err := types.Globals[struct {
		Size int `vm:"sizeof JavaThread"`
	}](z.db)
	fields, fieldsErr := z.db.Memory().Pointers(thread, layout.Size/debugger.WordSize)
	for i := len(fields) - 1; i >= 0; i-- {
		if fields[i] < 1<<16 || fields[i]%debugger.WordSize != 0 {
			continue
		}
		words, err := z.db.Memory().Pointers(fields[i], watermarkWords)
		if err == nil && words[watermarkThread] == thread && z.db.Module().Contains(words[0]) &&
			z.colourOf(words[watermarkState]>>1).valid() {
			return words, nil
		}
	}
	return nil, cmp.Or(err, fieldsErr, unrecognised("the watermark of a stack"))
}
