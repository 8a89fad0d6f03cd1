package jni

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

func newString(t *rt.Thread, a *arguments) rt.Value {
	return t.NewStringUTF16(unsafeSlice[uint16](a.pointer(), a.int())).Value()
}

func newStringUTF(t *rt.Thread, a *arguments) rt.Value {
	if text := a.pointer(); text != 0 {
		return t.NewString(goString(text)).Value()
	}
	return rt.Null.Value()
}

func getStringLength(t *rt.Thread, a *arguments) rt.Value {
	return rt.Int(int32(rt.StringLength(a.nonNull(t))))
}

func getStringUTFLength(t *rt.Thread, a *arguments) rt.Value {
	return rt.Long(int64(len(rt.StringOf(a.nonNull(t)))))
}

// newCopy returns C memory for a copy, with room for a terminator, and sets isCopy.
func newCopy(t *rt.Thread, size int, isCopy layout.Address) layout.Address {
	if isCopy != 0 {
		*isCopy.U8() = 1
	}
	return malloc(t, size+2)
}

func getStringChars(t *rt.Thread, a *arguments) rt.Value {
	text := a.nonNull(t)
	units := rt.UTF16Of(text, 0, rt.StringLength(text))
	memory := newCopy(t, 2*len(units), a.pointer())
	copy(unsafeSlice[uint16](memory, len(units)), units)
	return rt.Value(memory)
}

func getStringUTFChars(t *rt.Thread, a *arguments) rt.Value {
	text := rt.StringOf(a.nonNull(t))
	memory := newCopy(t, len(text), a.pointer())
	copy(memory.Bytes(len(text)), text)
	return rt.Value(memory)
}

func releaseCopy(_ *rt.Thread, a *arguments) rt.Value {
	a.word()
	free(a.pointer())
	return rt.Void
}

func stringRegion(t *rt.Thread, a *arguments) []uint16 {
	text, start, length := a.nonNull(t), a.int(), a.int()
	if start < 0 || length < 0 || start+length > rt.StringLength(text) {
		t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return rt.UTF16Of(text, start, start+length)
}

func getStringRegion(t *rt.Thread, a *arguments) rt.Value {
	units := stringRegion(t, a)
	copy(unsafeSlice[uint16](a.pointer(), len(units)), units)
	return rt.Void
}

func getStringUTFRegion(t *rt.Thread, a *arguments) rt.Value {
	text := append(classfile.AppendModifiedUTF8(nil, stringRegion(t, a)), 0)
	copy(unsafeSlice[byte](a.pointer(), len(text)), text)
	return rt.Void
}
