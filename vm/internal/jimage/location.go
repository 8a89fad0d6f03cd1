package jimage

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
)

// The attributes of a location. The first four are offsets of strings.
const (
	moduleName = iota + 1
	parentName
	baseName
	extensionName
	contentOffset
	compressedSize
	plainSize
	attributeCount
)

// A location describes one resource.
type location [attributeCount]uint64

// location decodes the attributes of a hash slot. Each is a byte of kind and
// length, then a big-endian value; kind 0 ends them.
func (m *Image) location(slot int) (l location) {
	stream := m.locations[min(int(order.Uint32(m.offsets[4*slot:])), len(m.locations)):]
	for len(stream) > 0 {
		kind, size := stream[0]>>3, int(stream[0]&7)+1
		if kind == 0 || kind >= attributeCount || size >= len(stream) {
			break
		}
		for _, b := range stream[1 : 1+size] {
			l[kind] = l[kind]<<8 | uint64(b)
		}
		stream = stream[1+size:]
	}
	return l
}

// appendPath appends /module/parent/base.extension, without the empty parts.
func (m *Image) appendPath(path []byte, l *location) []byte {
	if module := m.text(l[moduleName]); module != "" {
		path = append(append(append(path, '/'), module...), '/')
	}
	if parent := m.text(l[parentName]); parent != "" {
		path = append(append(path, parent...), '/')
	}
	path = append(path, m.text(l[baseName])...)
	if extension := m.text(l[extensionName]); extension != "" {
		path = append(append(path, '.'), extension...)
	}
	return path
}

func (m *Image) content(l location) ([]byte, error) {
	start, size := l[contentOffset], l[plainSize]
	if l[compressedSize] != 0 {
		size = l[compressedSize]
	}
	if limit := uint64(len(m.resources)); start > limit || size > limit-start {
		return nil, errDamaged
	}
	stored := m.resources[start : start+size : start+size]
	if l[compressedSize] != 0 {
		return m.decompress(stored, l[plainSize])
	}
	return stored, nil
}

// The header that jlink --compress puts before a resource.
const (
	compressionMagic      = 0xcafefafa
	compressionNameOffset = 20
	compressionHeaderSize = 29
)

func (m *Image) decompress(stored []byte, size uint64) ([]byte, error) {
	if len(stored) < compressionHeaderSize || order.Uint32(stored) != compressionMagic {
		return nil, errDamaged
	}
	if method := m.text(uint64(order.Uint32(stored[compressionNameOffset:]))); method != "zip" {
		return nil, fmt.Errorf("the module image is compressed with %q; link it with --compress zip-6 or with none", method)
	}
	reader, err := zlib.NewReader(bytes.NewReader(stored[compressionHeaderSize:]))
	if err != nil {
		return nil, errDamaged
	}
	plain, err := io.ReadAll(io.LimitReader(reader, int64(size)+1))
	if err != nil || uint64(len(plain)) != size {
		return nil, errDamaged
	}
	return plain, nil
}
