package oops

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// inMemory reads objects where the VM has them.
type inMemory struct{ *Universe }

func (u inMemory) object(addr Address) (Object, error) {
	header, err := u.Memory.Bytes(addr, u.HeaderSize)
	if err != nil {
		return Object{}, err
	}
	k, err := u.Klass(u.KlassAddress(u.KlassWord(header)))
	if debugger.KindOf(err) == debugger.Interrupted {
		return Object{}, err
	}
	if err != nil || addr%debugger.WordSize != 0 {
		return Object{}, cmp.Or(u.Memory.RequireWritten(addr), corrupt("there is no object at %v", addr))
	}
	return Object{addr, k}, nil
}

func (u inMemory) bitsAt(addr Address, t BasicType) (uint64, error) {
	data, err := u.Memory.Bytes(addr, u.SizeOf(t))
	switch {
	case err != nil:
		return 0, err
	case t != Reference:
		return debugger.DecodeUint(data), nil
	}
	target, err := u.Decode(data)
	return uint64(target), err
}

func (u inMemory) field(o Object, f Field) (uint64, error) {
	return u.bitsAt(o.Address.Plus(f.Offset), f.Type)
}

func (u inMemory) element(array Object, index int) (uint64, error) {
	return u.bitsAt(array.Address.Plus(array.Klass.Base+index<<array.Klass.ElementShift), array.Klass.Element)
}

func (u inMemory) elements(array Object, count int) ([]byte, error) {
	return u.Memory.Bytes(array.Address.Plus(array.Klass.Base), count<<array.Klass.ElementShift)
}

func (u inMemory) length(array Object) (int, error) {
	length, err := u.Memory.Int(array.Address.Plus(u.HeaderSize), 4)
	if length < 0 {
		return 0, corrupt("the array at %v has a length of %d", array.Address, length)
	}
	return length, err
}

func (u inMemory) size(o Object) (int, error) {
	front, err := u.Memory.Bytes(o.Address, o.Klass.Base)
	if err != nil {
		return 0, err
	}
	if size := o.Klass.SizeOf(front); size > 0 {
		return size, nil
	}
	return 0, corrupt("the size of the object at %v makes no sense", o.Address)
}

func (u inMemory) mirrored(mirror Object) (*Klass, error) {
	addr, err := u.Memory.Pointer(mirror.Address.Plus(u.KlassOffset))
	if addr == 0 {
		return nil, err
	}
	return u.Klass(addr)
}

func (u inMemory) mirror(k *Klass) (Object, error) { return u.Held(k.raw.Mirror, u.mirrorHandles) }

func (u inMemory) loader(k *Klass) (Address, error) {
	bottom, err := k.Bottom()
	if bottom == nil {
		return 0, err
	}
	raw, err := bottom.instance()
	if err != nil {
		return 0, err
	}
	data, err := types.Read[loaderData](u.DB, raw.LoaderData)
	if err != nil {
		return 0, err
	}
	loader, err := u.Held(data.Loader, u.loaderHandles)
	return loader.Address, err
}

func (u inMemory) mayHold(addr Address) bool {
	_, err := u.Memory.Bytes(addr, 1)
	return err == nil
}

func (u inMemory) err() error { return u.Memory.Err() }
