package heap

import (
	"sync"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// This file is the write barrier, for Go and for generated code. The one copy in C, which serves
// System.arraycopy in code/leaves.c, is checked against these constants when it is built.

// CardShift is the logarithm of the bytes that one card covers.
const CardShift = 9

// DirtyCard marks a card whose memory may point into the young generation.
const DirtyCard = 1

const cardSize = 1 << CardShift

// CardBase plus a shifted address is that address's card.
var CardBase address

// MarkCard must follow each store of a reference into an object.
func MarkCard(slot address) { *(CardBase + slot>>CardShift).U8() = DirtyCard }

// Store writes a reference into an object.
func Store(slot address, value oop) {
	slot.SetReference(value)
	MarkCard(slot)
}

// MarkCards is MarkCard for a range.
func MarkCards(start address, size int) {
	for card := start >> CardShift; card<<CardShift < start.Plus(size); card++ {
		*(CardBase + card).U8() = DirtyCard
	}
}

// CopyReferences moves references between objects. The ranges may overlap. Other threads
// must never see half a reference, which copy promises only of aligned words.
func CopyReferences(to, from address, count int) {
	size := count << layout.ReferenceShift
	first, step := 0, 1<<layout.ReferenceShift
	if to-from < address(size) {
		first, step = size-step, -step
	}
	for i := range count {
		to.Plus(first + i*step).SetReference(from.Plus(first + i*step).Reference())
	}
	MarkCards(to, size)
}

// cardBaseCell is where compiled code reads CardBase.
var cardBaseCell = sync.OnceValue(func() x86.Operand { return x86.At(x86.NoReg, layout.NewSlice([]address{CardBase})) })

// EmitMarkCard is MarkCard in generated code.
func EmitMarkCard(a *x86.Assembler, slot x86.Operand, scratch x86.Reg) {
	a.Op(x86.Qword, x86.Lea, scratch, slot)
	a.ShiftImm(x86.RightUnsigned, x86.Qword, scratch, CardShift)
	a.Arith(x86.Add, x86.Qword, scratch, cardBaseCell())
	a.StoreImm(x86.Byte, x86.At(scratch, 0), DirtyCard)
}
