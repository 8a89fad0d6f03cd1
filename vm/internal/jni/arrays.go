package jni

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// unsafeSlice views C memory. A null pointer is empty.
func unsafeSlice[T any](memory layout.Address, length int) []T {
	if memory == 0 || length <= 0 {
		return nil
	}
	return layout.SliceAt[T](memory, length)
}

func getArrayLength(t *rt.Thread, a *arguments) obj.Value { return obj.Int(int32(a.nonNull(t).Len())) }

func newObjectArray(t *rt.Thread, a *arguments) obj.Value {
	length, element, initial := a.int(), a.class(t), a.ref()
	array := t.NewObjectArray(element, length)
	for i := 0; initial != obj.Null && i < length; i++ {
		t.SetElement(array, i, initial)
	}
	return array.Value()
}

func element(t *rt.Thread, a *arguments) (array obj.Ref, index int) {
	array, index = a.nonNull(t), a.int()
	if index < 0 || index >= array.Len() {
		t.ThrowIndex(int32(index), int32(array.Len()))
	}
	return array, index
}

func getObjectArrayElement(t *rt.Thread, a *arguments) obj.Value {
	return t.Element(element(t, a)).Value()
}

func setObjectArrayElement(t *rt.Thread, a *arguments) obj.Value {
	array, index := element(t, a)
	value, component := a.ref(), meta.TypeOf(array).Component
	if value != obj.Null && !meta.IsInstance(value, component) {
		t.Throw(rt.ArrayStoreException, "type mismatch: can not store %s to %s[%d]",
			meta.TypeOf(value).ExternalName(), component.ExternalName(), index)
	}
	t.SetElement(array, index, value)
	return obj.Void
}

func newPrimitiveArray(kind byte) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		return t.NewArray(t.ArrayOf(meta.Primitive(kind)), a.int()).Value()
	}
}

func elementBytes(array obj.Ref, start, length int) []byte {
	size := obj.SizeOf(meta.TypeOf(array).Component.Primitive)
	return array.Oop().Field(layout.ElementsOffset).Plus(start * size).Bytes(length * size)
}

func getArrayElements(t *rt.Thread, a *arguments) obj.Value {
	array := a.nonNull(t)
	data := elementBytes(array, 0, array.Len())
	memory := newCopy(t, len(data), a.pointer())
	copy(memory.Bytes(len(data)), data)
	return obj.Value(memory)
}

// The modes of Release<Type>ArrayElements, beside 0, which copies back and frees.
const (
	commitOnly = 1
	abort      = 2
)

func releaseArrayElements(t *rt.Thread, a *arguments) obj.Value {
	array, memory, mode := a.nonNull(t), a.pointer(), a.int()
	if data := elementBytes(array, 0, array.Len()); mode != abort {
		copy(data, memory.Bytes(len(data)))
	}
	if mode != commitOnly {
		free(memory)
	}
	return obj.Void
}

func arrayRegion(t *rt.Thread, a *arguments) (java, c []byte) {
	array, start, length := a.nonNull(t), a.int(), a.int()
	if length < 0 {
		t.Throw(rt.ArrayIndexOutOfBoundsException, "Length %d is negative", length)
	}
	if start < 0 || start+length > array.Len() {
		t.Throw(rt.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			start, start+length, array.Len())
	}
	java = elementBytes(array, start, length)
	return java, unsafeSlice[byte](a.pointer(), len(java))
}

func getArrayRegion(t *rt.Thread, a *arguments) obj.Value {
	java, c := arrayRegion(t, a)
	copy(c, java)
	return obj.Void
}

func setArrayRegion(t *rt.Thread, a *arguments) obj.Value {
	copy(arrayRegion(t, a))
	return obj.Void
}

func getPrimitiveArrayCritical(t *rt.Thread, a *arguments) obj.Value {
	array := a.nonNull(t)
	if isCopy := a.pointer(); isCopy != 0 {
		*isCopy.U8() = 0
	}
	regions := &envOf(t).critical
	regions.open++
	regions.holding = regions.holding || !t.Pin(array)
	return obj.Value(array.Oop().Field(layout.ElementsOffset))
}

func releasePrimitiveArrayCritical(t *rt.Thread, _ *arguments) obj.Value {
	regions := &envOf(t).critical
	if regions.open--; regions.open <= 0 {
		regions.closeAll(t)
	}
	return obj.Void
}

func newDirectByteBuffer(t *rt.Thread, a *arguments) obj.Value {
	return t.Construct("java/nio/DirectByteBuffer", "(JJ)V", a.value('J'), a.value('J')).Value()
}

func directBufferField(name string, otherwise int64) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		buffer := a.ref()
		if !t.IsA(buffer, "sun/nio/ch/DirectBuffer") {
			return obj.Long(otherwise)
		}
		return t.BootClass("java/nio/Buffer").Field(name).Get(t, buffer)
	}
}
