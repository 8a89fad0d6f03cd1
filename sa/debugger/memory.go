package debugger

import (
	"bytes"
	"context"
	"encoding/binary"
)

const (
	// maxRead keeps a wrong length in the target from becoming a huge allocation here.
	maxRead    = 64 << 20
	maxCString = 1 << 20
)

// A source gives the bytes at an address, all of them or an error.
type source interface {
	// view is for small reads that may be repeated.
	view(addr Address, n int) ([]byte, error)
	// bulk is for large reads that pass by once.
	bulk(addr Address, scratch []byte) ([]byte, error)
}

// Memory reads a target's address space. It is safe for concurrent use.
type Memory struct {
	ctx    context.Context
	source source
}

// Err reports why every read now fails, if it does.
func (m *Memory) Err() error { return m.ctx.Err() }

// Bytes returns n bytes, which the caller must not change.
func (m *Memory) Bytes(addr Address, n int) ([]byte, error) {
	if err := m.ctx.Err(); err != nil {
		return nil, err
	}
	if n < 0 || n > maxRead || addr.Plus(n) < addr {
		return nil, Errorf(Corrupt, "a length of %d bytes at %v makes no sense", n, addr)
	}
	if n == 0 {
		return nil, nil
	}
	return m.source.view(addr, n)
}

// Bulk returns len(scratch) bytes, in scratch if they must be copied. It bypasses the cache.
func (m *Memory) Bulk(addr Address, scratch []byte) ([]byte, error) {
	if err := m.ctx.Err(); err != nil || len(scratch) == 0 {
		return nil, err
	}
	return m.source.bulk(addr, scratch)
}

// Uint reads an unsigned number of 1, 2, 4 or 8 bytes.
func (m *Memory) Uint(addr Address, width int) (uint64, error) {
	data, err := m.Bytes(addr, width)
	if err != nil {
		return 0, err
	}
	return DecodeUint(data), nil
}

// Int reads a signed number of 1, 2, 4 or 8 bytes.
func (m *Memory) Int(addr Address, width int) (int, error) {
	n, err := m.Uint(addr, width)
	unused := 64 - 8*width
	return int(n) << unused >> unused, err
}

// Pointer reads an address.
func (m *Memory) Pointer(addr Address) (Address, error) {
	n, err := m.Uint(addr, WordSize)
	return Address(n), err
}

// Pointers reads an array of addresses.
func (m *Memory) Pointers(addr Address, count int) ([]Address, error) {
	// The bounds keep a wrong count from overflowing into a size that Bytes accepts.
	data, err := m.Bytes(addr, max(-maxRead, min(count, maxRead))*WordSize)
	if err != nil {
		return nil, err
	}
	pointers := make([]Address, len(data)/WordSize)
	for i := range pointers {
		pointers[i] = Address(binary.LittleEndian.Uint64(data[i*WordSize:]))
	}
	return pointers, nil
}

// CString reads text up to a zero byte.
func (m *Memory) CString(addr Address) (string, error) {
	var text []byte
	for at := addr; len(text) < maxCString; at = at.page() + pageSize {
		data, err := m.Bytes(at, int(at.page()+pageSize-at))
		if err != nil {
			return "", err
		}
		part, _, ended := bytes.Cut(data, []byte{0})
		if text = append(text, part...); ended {
			return string(text), nil
		}
	}
	return "", Errorf(Corrupt, "the string at %v does not end", addr)
}

// DecodeUint decodes a number of 1, 2, 4 or 8 bytes in the target's byte order.
func DecodeUint(data []byte) uint64 {
	switch len(data) {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

// Watched returns the same memory, calling seen with each small read.
func (m *Memory) Watched(seen func(Range)) *Memory {
	return &Memory{ctx: m.ctx, source: watchedSource{m.source, seen}}
}

type watchedSource struct {
	source
	seen func(Range)
}

func (w watchedSource) view(addr Address, n int) ([]byte, error) {
	w.seen(Range{addr, addr.Plus(n)})
	return w.source.view(addr, n)
}
