// Package host has what reading a file needs of the system that sa runs on: Linux, macOS or Windows.
// The target's system is always Linux.
package host

import (
	"bytes"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// smallestPage is that of every system.
const smallestPage = 4096

// MapFile maps a file to be read. The capacity of the result reaches the end of its last page, where there are zeros.
func MapFile(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	data, err := mmap.MapRegion(file, int(info.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, &os.PathError{Op: "map", Path: file.Name(), Err: err}
	}
	return unsafe.Slice(&data[0], (len(data)+smallestPage-1)&^(smallestPage-1))[:len(data)], nil
}

// Unmap takes what MapFile returned.
func Unmap(data []byte) error {
	if data == nil {
		return nil
	}
	mapped := mmap.MMap(data[:len(data):len(data)])
	return mapped.Unmap()
}

// CString returns the text before the first zero byte.
func CString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}
