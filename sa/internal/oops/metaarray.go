package oops

import (
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
)

// maxMetaArray is several times what the largest class file can call for.
const maxMetaArray = 1 << 21

// metaArray reads the elements of an Array<T>: a 32-bit length, then elements at their own alignment.
func (u *Universe) metaArray(addr Address, elementSize int) ([]byte, error) {
	if addr == 0 {
		return nil, nil
	}
	length, err := u.Memory.Int(addr, 4)
	if err != nil {
		return nil, err
	}
	if length > maxMetaArray {
		return nil, corrupt("the array at %v claims %d elements", addr, length)
	}
	return u.Memory.Bytes(addr.Plus(max(4, elementSize)), length*elementSize)
}

// shortArray reads an Array<u2>.
func (u *Universe) shortArray(addr Address) ([]uint16, error) {
	data, err := u.metaArray(addr, 2)
	return shorts(data), err
}

func shorts(data []byte) []uint16 {
	values := make([]uint16, len(data)/2)
	for i := range values {
		values[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return values
}

// readEach reads an Array<T*>, and what each element points to.
func readEach[T any](u *Universe, array Address, read func(Address) (T, error)) ([]T, error) {
	data, err := u.metaArray(array, debugger.WordSize)
	var items []T
	for ; err == nil && len(data) > 0; data = data[debugger.WordSize:] {
		var item T
		item, err = read(Address(binary.LittleEndian.Uint64(data)))
		items = append(items, item)
	}
	if err != nil {
		return nil, err
	}
	return items, nil
}
