package outfile

import (
	"fmt"
	"io"
	"os"

	"example.com/jvmsa/sa/debugger"
)

// A roomWriter stops short of the room that a file has. On tmpfs the
// kernel would not refuse a write: it would kill something to make room for it.
type roomWriter struct {
	file *os.File
	// allowed is what may be written before the room is looked at again.
	allowed int64
}

// WithinRoom returns a writer that fails before a regular file fills its disk, or the memory that it lies in.
func WithinRoom(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return &roomWriter{file: file}
		}
	}
	return w
}

func (w *roomWriter) Write(data []byte) (int, error) {
	const reserve, stride = 16 << 20, 64 << 20
	if size := int64(len(data)); size > w.allowed {
		room := debugger.FileRoom(w.file)
		// A small file may take the last of the room. A large one leaves some for the JVM's own.
		if offset, _ := w.file.Seek(0, io.SeekCurrent); offset+size > reserve {
			room.Bytes -= reserve
		}
		if size > room.Bytes {
			return 0, fmt.Errorf("%s would pass %s; write it somewhere else", w.file.Name(), room.Bound)
		}
		w.allowed = max(size, min(room.Bytes/4, stride))
	}
	w.allowed -= int64(len(data))
	return w.file.Write(data)
}
