package oops

import (
	"encoding/binary"
	"slices"
	"sync"

	"example.com/jvmsa/sa/debugger"
)

// A Store has a heap as records, the way a heap dump does. It has no methods, interfaces or modules.
type Store interface {
	// Record fails with ErrAbsent where the store has no object.
	Record(addr Address) (Record, error)
	// Err reports why every read now fails, if it does.
	Err() error
}

// A Record is an object in a [Store].
type Record struct {
	Klass *Klass
	// Data is big-endian. It has an array's elements, or an instance's fields. Those of the superclass come last,
	// so the offset of an instance field counts back from the end.
	Data []byte
	// Size is what the object took in the JVM.
	Size int
	// Mirrored is set for a class, whose Data has only its static fields.
	Mirrored *Klass
}

// ErrAbsent is a reference that leads out of a store.
var ErrAbsent = debugger.Errorf(debugger.Unreadable, "the heap dump does not have that object")

var errNotStored = debugger.Errorf(debugger.Unsupported, "a heap dump has only a class's name and fields")

// IDs say how a store writes a reference.
type IDs struct {
	// Size is 4 or 8 bytes.
	Size int
	// Shift makes addresses out of ids that are only serial numbers.
	Shift uint8
}

// Decode reads a reference.
func (ids IDs) Decode(field []byte) Address {
	if ids.Size == 4 {
		return ids.Address(uint64(binary.BigEndian.Uint32(field)))
	}
	return ids.Address(binary.BigEndian.Uint64(field))
}

// Address drops the bits that only some systems set in an address, and that are then the same in all of a heap.
func (ids IDs) Address(id uint64) Address {
	const addressBits = 47
	return Address(id) << (ids.Shift & 3) & (1<<addressBits - 1)
}

// A Definition is a class as a store has it.
type Definition struct {
	// Name is as the VM has it, with slashes.
	Name           string
	Super          *Klass
	Mirror, Loader Address
	Fields         []Field
	Shape
}

// NewStored returns a universe with no classes. Its layout is that of the JVM whose heap is stored.
func NewStored(store Store, ids IDs, layout Layout) *Universe {
	u := &Universe{Store: store, IDs: ids, Layout: layout}
	s := &inStore{Universe: u}
	u.backing = s
	u.loaded = func() ([]*Klass, error) { return s.classes, nil }
	return u
}

// Define adds a class to a stored universe, before that is shared among goroutines.
func (u *Universe) Define(d Definition) *Klass {
	s := u.backing.(*inStore)
	k := &Klass{Address: d.Mirror, Name: externalName(d.Name), Super: d.Super, Shape: d.Shape, Index: len(s.loaders) + 1, u: u}
	k.fields = func() ([]Field, error) { return d.Fields, nil }
	k.module = func() (Module, error) { return Module{}, nil }
	k.refs = sync.OnceValues(k.readRefLayout)
	s.classes, s.loaders = append(s.classes, k), append(s.loaders, d.Loader)
	if k.Variable == Mirror && d.Loader == 0 {
		s.classClass = k
	}
	return k
}

// Width is how many bytes a value takes where it is read from. In a store that need not be what it took in the JVM.
func (u *Universe) Width(t BasicType) int {
	if t == Reference && u.Store != nil {
		return u.IDs.Size
	}
	return u.SizeOf(t)
}

type inStore struct {
	*Universe
	classes    []*Klass
	loaders    []Address
	classClass *Klass
}

func (s *inStore) object(addr Address) (Object, error) {
	record, err := s.Store.Record(addr)
	if err != nil {
		return Object{}, err
	}
	return Object{addr, record.Klass}, nil
}

func (s *inStore) bitsAt(o Object, data []byte, offset int, t BasicType) (uint64, error) {
	width := s.Width(t)
	if offset+width > len(data) {
		return 0, corrupt("the record of the object at %v is shorter than its class says", o.Address)
	}
	if t == Reference {
		return uint64(s.IDs.Decode(data[offset:])), nil
	}
	var bits uint64
	for _, b := range data[offset : offset+width] {
		bits = bits<<8 | uint64(b)
	}
	return bits, nil
}

func (s *inStore) field(o Object, f Field) (uint64, error) {
	record, err := s.Store.Record(o.Address)
	switch {
	case err != nil:
		return 0, err
	case record.Mirrored != nil && !f.Static():
		return 0, debugger.Errorf(debugger.NotFound, "a heap dump does not have the field %s of a class", f.Name)
	case f.Static():
		return s.bitsAt(o, record.Data, f.Offset, f.Type)
	}
	return s.bitsAt(o, record.Data, len(record.Data)-f.Offset, f.Type)
}

func (s *inStore) element(array Object, index int) (uint64, error) {
	record, err := s.Store.Record(array.Address)
	if err != nil {
		return 0, err
	}
	return s.bitsAt(array, record.Data, index*s.Width(array.Klass.Element), array.Klass.Element)
}

func (s *inStore) elements(array Object, count int) ([]byte, error) {
	record, err := s.Store.Record(array.Address)
	width := s.Width(array.Klass.Element)
	data := record.Data[:min(len(record.Data), count*width)]
	if width > 1 {
		data = slices.Clone(data)
		for element := range slices.Chunk(data, width) {
			slices.Reverse(element)
		}
	}
	return data, err
}

func (s *inStore) length(array Object) (int, error) {
	record, err := s.Store.Record(array.Address)
	return len(record.Data) / s.Width(array.Klass.Element), err
}

func (s *inStore) size(o Object) (int, error) {
	record, err := s.Store.Record(o.Address)
	return record.Size, err
}

func (s *inStore) mirrored(mirror Object) (*Klass, error) {
	record, err := s.Store.Record(mirror.Address)
	return record.Mirrored, err
}

func (s *inStore) mirror(k *Klass) (Object, error) { return Object{k.Address, s.classClass}, nil }

func (s *inStore) loader(k *Klass) (Address, error) { return s.loaders[k.Index-1], nil }

func (s *inStore) mayHold(addr Address) bool {
	_, err := s.Store.Record(addr)
	return err == nil
}

func (s *inStore) err() error { return s.Store.Err() }
