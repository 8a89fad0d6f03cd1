package heap

import (
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// Fields are the bytes of an instance. They are valid until the reader's window moves.
type Fields struct {
	data []byte
	// backwards is for a stored instance, whose offsets count from its end.
	backwards bool
}

// Absent is true for a stored class, of which there are only the static fields.
func (f Fields) Absent() bool { return f.data == nil }

// At returns the bytes from a field's offset on.
func (f Fields) At(offset int) []byte {
	if f.backwards {
		return f.data[len(f.data)-offset:]
	}
	return f.data[offset:]
}

// Fields reads an instance.
func (r *Reader) Fields(o Header) (Fields, error) {
	if r.U.Store == nil {
		data, err := r.Bytes(o.Address, o.Klass.Base)
		return Fields{data: data}, err
	}
	if err := r.find(o.Address); err != nil || r.record.Mirrored != nil {
		return Fields{}, err
	}
	return Fields{r.record.Data, true}, nil
}

// Length is the number of an array's elements.
func (r *Reader) Length(array Header) (int, error) {
	if r.U.Store != nil {
		err := r.find(array.Address)
		return len(r.record.Data) / r.U.Width(array.Klass.Element), err
	}
	front, err := r.Bytes(array.Address, array.Klass.Base)
	if err != nil {
		return 0, err
	}
	return int(binary.LittleEndian.Uint32(front[r.U.HeaderSize:])), nil
}

// Elements passes an array's bytes to visit, in pieces of whole elements, and in the order that they are kept in.
func (r *Reader) Elements(array Header, visit func([]byte) error) error {
	length, err := r.Length(array)
	switch {
	case err != nil:
		return err
	case r.U.Store != nil:
		return visit(r.record.Data)
	}
	start := array.Address.Plus(array.Klass.Base)
	return r.Stream(debugger.Range{Start: start, End: start.Plus(length << array.Klass.ElementShift)}, visit)
}

func (r *Reader) find(addr Address) (err error) {
	if addr != r.recordAt || r.record.Klass == nil {
		r.recordAt = addr
		r.record, err = r.U.Store.Record(addr)
	}
	return err
}

func (r *Reader) storedHeader(addr Address) (Header, error) {
	if err := r.find(addr); err != nil {
		return Header{}, err
	}
	return Header{oops.Object{Address: addr, Klass: r.record.Klass}, r.record.Size, true}, nil
}
