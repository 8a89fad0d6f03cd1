package classfile

import "encoding/binary"

// Code is the body of a method. Parse inlines subroutines, so code that still
// holds jsr or ret is not valid.
type Code struct {
	MaxStack, MaxLocals uint16
	Bytes               []byte
	Handlers            []Handler
	Lines               LineTable
	Locals              LocalTable
	StackMap            []byte // the body of StackMapTable, or nil
}

// A Handler covers the instructions from Start up to but not including End.
type Handler struct {
	Start, End, Target uint16
	CatchType          Index // 0 catches everything
}

// Covers reports whether the handler applies to the instruction at bci.
func (h Handler) Covers(bci int) bool { return bci >= int(h.Start) && bci < int(h.End) }

// A LineTable holds the entries of a method's LineNumberTable attributes, in
// file order and still encoded.
type LineTable []byte

const lineEntrySize = 4

// Len returns the number of entries.
func (t LineTable) Len() int { return len(t) / lineEntrySize }

// At returns entry i.
func (t LineTable) At(i int) (bci, line uint16) {
	entry := binary.BigEndian.Uint32(t[i*lineEntrySize:])
	return uint16(entry >> 16), uint16(entry)
}

// LineOf returns the source line of an instruction, or -1.
func (t LineTable) LineOf(bci int) int {
	bestStart, bestLine := 0, -1
	for i := range t.Len() {
		start, line := t.At(i)
		if int(start) == bci {
			return int(line)
		}
		if int(start) < bci && int(start) >= bestStart {
			bestStart, bestLine = int(start), int(line)
		}
	}
	return bestLine
}

// A LocalTable holds the entries of a method's LocalVariableTable attributes,
// still encoded.
type LocalTable []byte

const localEntrySize = 10

// A Local names a variable over a range of instructions.
type Local struct {
	Start, Length    uint16
	Name, Descriptor Index
	Slot             uint16
}

// Len returns the number of entries.
func (t LocalTable) Len() int { return len(t) / localEntrySize }

// At returns entry i.
func (t LocalTable) At(i int) Local {
	u2 := func(at int) uint16 { return binary.BigEndian.Uint16(t[i*localEntrySize+at:]) }
	return Local{Start: u2(0), Length: u2(2), Name: Index(u2(4)), Descriptor: Index(u2(6)), Slot: u2(8)}
}
