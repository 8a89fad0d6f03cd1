package sa

import (
	"context"
	"fmt"

	"example.com/jvmsa/sa/debugger"
)

// maxPeek is the most bytes that one call reads.
const maxPeek = 16 << 20

// A Word is eight bytes of the target's memory.
type Word struct {
	Address Address `json:"address"`
	Value   Address `json:"value"`
	// Points is nil unless the value is the address of something.
	Points *Place `json:"points,omitempty"`
}

// A WordList is the result of Words.
type WordList struct {
	Words []Word `json:"words"`
	Partial
}

// Words reads memory, and says what each word points to. It gives those before the first that cannot be read.
func (j *JVM) Words(ctx context.Context, start Address, count int) (*WordList, error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	list := &WordList{}
	return whole(list, j.withLocator(ctx, &list.Partial, func(l *locator) error {
		data, err := readAsFarAsPossible(l.db.Memory(), start,
			min(count, maxPeek)*debugger.WordSize, debugger.WordSize, l.Partial)
		values := make([]Address, len(data)/debugger.WordSize)
		for i := range values {
			values[i] = Address(debugger.DecodeUint(data[i*debugger.WordSize:][:debugger.WordSize]))
		}
		list.Words = make([]Word, len(values))
		for i, place := range l.locateAll(values) {
			list.Words[i] = Word{Address: start.Word(i), Value: values[i], Points: known(place)}
		}
		return err
	}))
}

// known drops a place that says little, or that a plain number could be in by chance.
func known(place Place) *Place {
	if place.Kind == Unmapped || place.Kind == InHeap || place.Kind == InMapping && place.File == "" {
		return nil
	}
	return &place
}

// A Block is the result of Bytes.
type Block struct {
	Address Address `json:"address"`
	Bytes   []byte  `json:"bytes"`
	Partial
}

// Bytes reads memory, without stopping the target. It gives those before the first that cannot be read.
func (j *JVM) Bytes(ctx context.Context, start Address, count int) (_ *Block, err error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	defer contain(&err)()
	block := &Block{Address: start}
	block.Bytes, err = readAsFarAsPossible(j.running(ctx).Memory(), start, count, 1, &block.Partial)
	return whole(block, err)
}

// readAsFarAsPossible returns a copy. It fails if there are fewer than least bytes.
func readAsFarAsPossible(memory *debugger.Memory, start Address, size, least int, result *Partial) ([]byte, error) {
	if size <= 0 || size > maxPeek {
		return nil, debugger.Errorf(debugger.Usage, "ask for at least one byte, and at most %d", maxPeek)
	}
	var data []byte
	for len(data) < size {
		at := start.Plus(len(data))
		part, err := memory.Bytes(at, min(size-len(data), pageSize-int(at%pageSize)))
		if err != nil && len(data) < least {
			return nil, fmt.Errorf("cannot read %v: %w", at, err)
		}
		if err != nil {
			result.gap(fmt.Sprintf("the last %d bytes", size-len(data)), err)
			break
		}
		data = append(data, part...)
	}
	return data, nil
}
