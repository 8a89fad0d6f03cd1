package oops

import (
	"encoding/binary"
	"math"

	"example.com/jvmsa/sa/debugger"
)

// An Object is a Java object. The zero value is null.
type Object struct {
	Address Address
	Klass   *Klass
}

// Object reads the header of the object at addr.
func (u *Universe) Object(addr Address) (Object, error) {
	if addr == 0 {
		return Object{}, nil
	}
	return u.backing.object(addr)
}

// IsNull reports whether there is no object.
func (o Object) IsNull() bool { return o.Address == 0 }

// Is reports whether the object is an instance of the named class or a subclass.
func (o Object) Is(class string) bool { return o.Klass.Extends(class) }

// Has reports whether the object has a field.
func (o Object) Has(field string) bool {
	if o.IsNull() {
		return false
	}
	_, _, err := o.Klass.Field(field)
	return err == nil
}

// Get reads a field. The field of a null object is null.
func (o Object) Get(name string) Value { return o.GetAs(o.Klass, name) }

// GetFrom reads the field that the named superclass declares, even if a subclass has one of that name.
func (o Object) GetFrom(class, name string) Value {
	k := o.Klass
	for k != nil && k.Name != class {
		k = k.Super
	}
	if k == nil && !o.IsNull() {
		return Value{err: corrupt("%v is a %s, and not a %s", o.Address, o.Klass.Name, class)}
	}
	return o.GetAs(k, name)
}

// GetAs is Get, with the search for the field starting at k.
func (o Object) GetAs(k *Klass, name string) Value {
	if o.IsNull() {
		return Value{Type: Reference}
	}
	field, holder, err := k.Field(name)
	switch {
	case err != nil:
		return Value{err: err}
	case field.Static():
		return holder.Static(name)
	}
	return o.Read(field)
}

// Read reads a field of the object, which for a static field is the class's mirror.
func (o Object) Read(field Field) Value {
	bits, err := o.Klass.u.backing.field(o, field)
	return o.Klass.u.value(field.Type, bits, err)
}

// Target reads a reference field, and not the object that it leads to.
func (o Object) Target(field Field) (Address, error) {
	bits, err := o.Klass.u.backing.field(o, field)
	return Address(bits), err
}

// Static reads a static field.
func (k *Klass) Static(name string) Value {
	field, holder, err := k.Field(name)
	if err == nil && !field.Static() {
		err = debugger.Errorf(debugger.NotFound, "the field %s of %s is not static", name, k.Name)
	}
	if err != nil {
		return Value{err: err}
	}
	mirror, err := holder.Mirror()
	if err == nil && mirror.IsNull() {
		err = debugger.Errorf(debugger.NotFound, "%s is still being loaded", k.Name)
	}
	if err != nil {
		return Value{err: err}
	}
	return mirror.Read(field)
}

// Length returns the number of an array's elements.
func (o Object) Length() (int, error) {
	if o.IsNull() || !o.Klass.IsArray() {
		return 0, corrupt("there is no array at %v", o.Address)
	}
	return o.Klass.u.backing.length(o)
}

// At reads an element of an array.
func (o Object) At(index int) Value {
	length, err := o.Length()
	if err == nil && (index < 0 || index >= length) {
		err = debugger.Errorf(debugger.NotFound, "index %d is outside an array of length %d", index, length)
	}
	if err != nil {
		return Value{err: err}
	}
	bits, err := o.Klass.u.backing.element(o, index)
	return o.Klass.u.value(o.Klass.Element, bits, err)
}

// Elements returns the bytes of an array's first elements, at most limit of them.
func (o Object) Elements(limit int) ([]byte, error) {
	length, err := o.Length()
	if err != nil {
		return nil, err
	}
	return o.Klass.u.backing.elements(o, min(length, limit))
}

// Mirrored returns the class that a java.lang.Class stands for, which is nil for a primitive type.
func (o Object) Mirrored() (*Klass, error) {
	if o.IsNull() || o.Klass.Variable != Mirror {
		return nil, corrupt("there is no java.lang.Class at %v", o.Address)
	}
	return o.Klass.u.backing.mirrored(o)
}

// Size returns the bytes that the object takes in the heap.
func (o Object) Size() (int, error) { return o.Klass.u.backing.size(o) }

// SizeOf returns an instance's size from its first Base bytes, or 0 if they make no sense.
func (k *Klass) SizeOf(front []byte) int {
	number := func(offset int) int {
		if offset < 0 || offset+4 > len(front) {
			return math.MinInt32
		}
		return int(int32(binary.LittleEndian.Uint32(front[offset:])))
	}
	size := k.Base
	switch {
	case k.IsArray():
		size += number(k.u.HeaderSize) << k.ElementShift
	case k.Variable == Mirror:
		size = number(k.u.SizeOffset) * debugger.WordSize
	case k.Variable == StackChunk:
		// After the frames comes a bitmap with a bit for each place that a reference could be.
		stack := number(k.chunkSizeOffset()) * debugger.WordSize
		size += stack + (stack/k.u.RefSize+63)/64*debugger.WordSize
	}
	if size < k.Base {
		return 0
	}
	return k.u.Align(size)
}

// chunkSizeOffset is negative if the field cannot be found. A heap may have millions of chunks, so it is looked up once.
func (k *Klass) chunkSizeOffset() int {
	if known := k.u.chunkSizeOffset.Load(); known != 0 {
		return int(known)
	}
	field, _, err := k.Field("size")
	if err != nil {
		return -1
	}
	k.u.chunkSizeOffset.Store(int32(field.Offset))
	return field.Offset
}
