package jni

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func newString(t *rt.Thread, a *arguments) obj.Value {
	return t.NewStringUTF16(unsafeSlice[uint16](a.pointer(), a.int())).Value()
}

func newStringUTF(t *rt.Thread, a *arguments) obj.Value {
	if text := a.pointer(); text != 0 {
		return t.NewString(goString(text)).Value()
	}
	return obj.Null.Value()
}

func getStringLength(t *rt.Thread, a *arguments) obj.Value {
	return obj.Int(int32(obj.StringLength(a.nonNull(t))))
}

func getStringUTFLength(t *rt.Thread, a *arguments) obj.Value {
	return obj.Long(int64(len(obj.StringOf(a.nonNull(t)))))
}

// newCopy returns C memory for a copy, with room for a terminator, and sets isCopy.
func newCopy(t *rt.Thread, size int, isCopy layout.Address) layout.Address {
	if isCopy != 0 {
		*isCopy.U8() = 1
	}
	return malloc(t, size+2)
}

func getStringChars(t *rt.Thread, a *arguments) obj.Value {
	text := a.nonNull(t)
	units := obj.UTF16Of(text, 0, obj.StringLength(text))
	memory := newCopy(t, 2*len(units), a.pointer())
	copy(unsafeSlice[uint16](memory, len(units)), units)
	return obj.Value(memory)
}

func getStringUTFChars(t *rt.Thread, a *arguments) obj.Value {
	text := obj.StringOf(a.nonNull(t))
	memory := newCopy(t, len(text), a.pointer())
	copy(memory.Bytes(len(text)), text)
	return obj.Value(memory)
}

func releaseCopy(_ *rt.Thread, a *arguments) obj.Value {
	a.word()
	free(a.pointer())
	return obj.Void
}

func stringRegion(t *rt.Thread, a *arguments) []uint16 {
	text, start, length := a.nonNull(t), a.int(), a.int()
	if start < 0 || length < 0 || start+length > obj.StringLength(text) {
		t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return obj.UTF16Of(text, start, start+length)
}

func getStringRegion(t *rt.Thread, a *arguments) obj.Value {
	units := stringRegion(t, a)
	copy(unsafeSlice[uint16](a.pointer(), len(units)), units)
	return obj.Void
}

func getStringUTFRegion(t *rt.Thread, a *arguments) obj.Value {
	text := append(classfile.AppendModifiedUTF8(nil, stringRegion(t, a)), 0)
	copy(unsafeSlice[byte](a.pointer(), len(text)), text)
	return obj.Void
}
