package rt

import (
	"math"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// Allocate returns a zeroed object of a size. The caller must make the size
// evident, by a length for instance, before the next safepoint.
func (t *Thread) Allocate(k *layout.Klass, size int) layout.Oop {
	vm := t.VM
	interval := vm.Options.ScavengeALotInterval
	if t.allocations++; interval > 0 && t.allocations%interval == 0 {
		t.collectForStress()
	}
	o := vm.Heap.Allocate(&t.Java.Thread, size)
	if o == 0 {
		o = t.collectAndAllocate(size)
	}
	if interval > 0 {
		heap.Retire(&t.Java.Thread) // so that the next allocation is counted too
	}
	o.Format(k.Address())
	return o
}

func (t *Thread) collectAndAllocate(size int) (o layout.Oop) {
	for roomy := !t.outOfMemory; o == 0 && roomy; {
		roomy = t.makeRoom(size, func() { o = t.VM.Heap.Allocate(&t.Java.Thread, size) })
	}
	if o == 0 {
		t.throwOutOfMemory("Java heap space")
	}
	return o
}

func (t *Thread) throwOutOfMemory(message string) {
	t.RequireJava()
	t.VM.observer.OutOfMemory(t, message)
	if t.outOfMemory {
		t.ThrowRef(t.VM.outOfMemory)
	}
	t.outOfMemory = true
	defer func() { t.outOfMemory = false }()
	t.Throw(OutOfMemoryError, "%s", message)
}

// New makes an instance without running a constructor.
func (t *Thread) New(c *meta.Class) obj.Ref {
	if c.Flags.Has(classfile.Abstract | classfile.Interface) {
		t.Throw(InstantiationError, "%s", c)
	}
	if c == t.VM.Known.Class {
		t.Throw(IllegalAccessError, "%s", c)
	}
	t.Initialize(c)
	object := t.Local(t.Allocate(c.Klass, c.Klass.InstanceSize()))
	t.registerFinalizer(object)
	return object
}

func (t *Thread) registerFinalizer(object obj.Ref) {
	if meta.TypeOf(object).Finalizable {
		t.CallStatic("java/lang/ref/Finalizer", "register", "("+meta.ObjectType+")V", object.Value())
	}
}

// NewArray makes an array of an array type.
func (t *Thread) NewArray(c *meta.Class, length int) obj.Ref {
	if length < 0 {
		t.Throw(NegativeArraySizeException, "%d", length)
	}
	if length > math.MaxInt32-2 {
		t.throwOutOfMemory("Requested array size exceeds VM limit")
	}
	o := t.Allocate(c.Klass, c.Klass.ArraySize(length))
	*o.Field(layout.LengthOffset).I32() = int32(length)
	return t.Local(o)
}

// NewMultiArray makes nested arrays.
func (t *Thread) NewMultiArray(c *meta.Class, lengths []int32) obj.Ref {
	for _, length := range lengths {
		if length < 0 {
			t.Throw(NegativeArraySizeException, "%d", length)
		}
	}
	array := t.NewArray(c, int(lengths[0]))
	for i := 0; len(lengths) > 1 && i < int(lengths[0]); i++ {
		element := t.NewMultiArray(c.Component, lengths[1:])
		t.SetElement(array, i, element)
		t.DeleteLocal(element)
	}
	return array
}

// NewObjectArray makes an array of a class.
func (t *Thread) NewObjectArray(element *meta.Class, length int) obj.Ref {
	return t.NewArray(t.ArrayOf(element), length)
}

// NewBytes makes a byte[].
func (t *Thread) NewBytes(content []byte) obj.Ref {
	array := t.NewArray(t.VM.Known.ByteArray, len(content))
	copy(obj.Elements[byte](array), content)
	return array
}

// NewRefs makes an array of objects.
func (t *Thread) NewRefs(element *meta.Class, content []obj.Ref) obj.Ref {
	array := t.NewObjectArray(element, len(content))
	for i, r := range content {
		t.SetElement(array, i, r)
	}
	return array
}

// Element reads an array of references.
func (t *Thread) Element(array obj.Ref, i int) obj.Ref {
	return t.Local(array.Oop().Slot(i).Reference())
}

// SetElement writes an array of references, without a store check.
func (t *Thread) SetElement(array obj.Ref, i int, element obj.Ref) {
	heap.Store(array.Oop().Slot(i), element.Oop())
}

// Clone is Object.clone.
func (t *Thread) Clone(object obj.Ref) obj.Ref {
	if c := meta.TypeOf(object); !meta.IsInstance(object, t.VM.Known.Cloneable) || c.Klass.Kind == layout.ReferenceKind {
		t.Throw(CloneNotSupportedException, "%s", c)
	}
	clone := t.ShallowCopy(object)
	t.registerFinalizer(clone)
	return clone
}

func (t *Thread) ShallowCopy(object obj.Ref) obj.Ref {
	size := object.Oop().Size()
	o := t.Allocate(object.Oop().Klass(), size)
	body := size - layout.KlassOffset
	copy(o.Field(layout.KlassOffset).Bytes(body), object.Oop().Field(layout.KlassOffset).Bytes(body))
	if o.Klass().Kind != layout.TypeArrayKind {
		heap.MarkCards(layout.Address(o), size)
	}
	return t.Local(o)
}
