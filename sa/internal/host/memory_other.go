//go:build !linux

package host

import "unsafe"

// Allocate returns zeros that are aligned for any number. Here they are from Go's heap, so the peak is higher than on Linux.
func Allocate(size int) ([]byte, error) {
	words := make([]uint64, size/8+1)
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size), nil
}

// Free leaves it to Go's collector.
func Free([]byte) {}
