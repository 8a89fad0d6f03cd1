package bytecode

import "encoding/binary"

// A buffer is a part of a class file, whose numbers are big-endian.
type buffer []byte

func (b buffer) u2(n int) buffer { return binary.BigEndian.AppendUint16(b, uint16(n)) }
func (b buffer) u4(n int) buffer { return binary.BigEndian.AppendUint32(b, uint32(n)) }

func (b buffer) shorts(values []uint16) buffer {
	for _, value := range values {
		b = b.u2(int(value))
	}
	return b
}

// table is a count and the rows after it, or nil if there are none.
func table[T any](rows []T, encode func(buffer, T) buffer) buffer {
	if len(rows) == 0 {
		return nil
	}
	b := buffer{}.u2(len(rows))
	for _, row := range rows {
		b = encode(b, row)
	}
	return b
}

// index is an attribute's body that names one constant, or nil if there is none.
func index(n int) buffer {
	if n == 0 {
		return nil
	}
	return buffer{}.u2(n)
}
