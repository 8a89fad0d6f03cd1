package oops

import (
	"encoding/binary"
)

// Decode turns the bytes of a reference field into the object that it means.
func (u *Universe) Decode(field []byte) (Address, error) {
	if u.Store != nil {
		return u.IDs.Decode(field), nil
	}
	var reference Address
	if u.RefSize == 4 {
		reference = u.Widen(binary.LittleEndian.Uint32(field))
	} else {
		reference = Address(binary.LittleEndian.Uint64(field))
	}
	// This is Resolve, which is too large to inline, and is called for every reference in a heap.
	if u.barrier == nil || reference == 0 {
		return reference, nil
	}
	return u.barrier.Load(reference)
}

// Resolve passes a full-width reference through the collector's barrier.
func (u *Universe) Resolve(reference Address) (Address, error) {
	if u.barrier == nil || reference == 0 {
		return reference, nil
	}
	return u.barrier.Load(reference)
}

// ResolveFromStack is Resolve for a reference that a thread keeps in a frame or a local handle.
func (u *Universe) ResolveFromStack(place StackPlace, reference Address) (Address, error) {
	if u.barrier == nil || reference == 0 {
		return reference, nil
	}
	return u.barrier.LoadFromStack(place, reference)
}

// InHandle reads the reference in a handle's slot, which is never compressed. A null handle holds null.
func (u *Universe) InHandle(slot Address) (Object, error) {
	if slot == 0 {
		return Object{}, nil
	}
	reference, err := u.Memory.Pointer(slot)
	if err != nil {
		return Object{}, err
	}
	return u.Held(reference, false)
}

// Held gives the object in a field of a VM structure, which holds a handle to it or else the reference itself.
func (u *Universe) Held(value Address, isHandle bool) (Object, error) {
	if isHandle {
		return u.InHandle(value)
	}
	target, err := u.Resolve(value)
	if err != nil {
		return Object{}, err
	}
	return u.Object(target)
}

// ThreadObject gives the java.lang.Thread from the value of JavaThread::_threadObj.
func (u *Universe) ThreadObject(value Address) (Object, error) { return u.Held(value, u.threadHandles) }
