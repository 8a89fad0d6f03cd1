package jdwp

import "encoding/binary"

// An ID stands for an object, a type, a method, a field or a frame. That of null is 0.
type ID uint64

// A Value is a primitive's bits, or an object's ID.
type Value struct {
	Tag  Tag
	Bits uint64
}

// A Reader takes a command's arguments. After its first error it returns zeros.
type Reader struct {
	data []byte
	Err  error
}

// NewReader reads a packet's data.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

func (r *Reader) take(n int) []byte {
	if r.Err == nil && (n < 0 || n > len(r.data)) {
		r.Err = ErrMalformed
	}
	if r.Err != nil {
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *Reader) number(width int) (n uint64) {
	for _, b := range r.take(width) {
		n = n<<8 | uint64(b)
	}
	return n
}

// Byte reads one byte.
func (r *Reader) Byte() byte { return byte(r.number(1)) }

// Int reads four bytes, with a sign.
func (r *Reader) Int() int { return int(int32(r.number(4))) }

// ID reads any kind of ID.
func (r *Reader) ID() ID { return ID(r.number(IDSize)) }

// Text reads a string.
func (r *Reader) Text() string { return string(r.take(r.Int())) }

// Count reads how many items follow. Each has a byte at least, so a count cannot make work that the packet does not bring.
func (r *Reader) Count() int {
	n := r.Int()
	if n < 0 || n > len(r.data) {
		r.Err = ErrMalformed
		return 0
	}
	return n
}

// Value reads a tag, and a value of that kind.
func (r *Reader) Value() Value {
	tag := Tag(r.Byte())
	width, known := widths[tag]
	if !known {
		r.Err = ErrMalformed
	}
	return Value{tag, r.number(width)}
}

// A Writer gathers a reply.
type Writer struct{ data []byte }

// Len counts the bytes so far.
func (w *Writer) Len() int { return len(w.data) }

// Byte writes one byte.
func (w *Writer) Byte(b byte) { w.data = append(w.data, b) }

// Bool writes one byte.
func (w *Writer) Bool(is bool) {
	if is {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// Int writes four bytes.
func (w *Writer) Int(n int) { w.data = binary.BigEndian.AppendUint32(w.data, uint32(n)) }

// Long writes eight bytes.
func (w *Writer) Long(n int) { w.ID(ID(n)) }

// ID writes any kind of ID.
func (w *Writer) ID(id ID) { w.data = binary.BigEndian.AppendUint64(w.data, uint64(id)) }

// Text writes a string, or any bytes, after their length.
func (w *Writer) Text(text string) {
	w.Int(len(text))
	w.data = append(w.data, text...)
}

// Value writes a value after its tag.
func (w *Writer) Value(v Value) {
	w.Byte(byte(v.Tag))
	w.Untagged(v)
}

// Untagged writes a value whose kind the client knows.
func (w *Writer) Untagged(v Value) {
	for place := widths[v.Tag] - 1; place >= 0; place-- {
		w.Byte(byte(v.Bits >> (8 * place)))
	}
}

// List writes a count, and then each item.
func List[T any](w *Writer, items []T, write func(T)) {
	w.Int(len(items))
	for _, item := range items {
		write(item)
	}
}
