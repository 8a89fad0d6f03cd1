package outfile

import (
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// fillAndFlush has the disk take the file while it is filled, and returns when it has all of it.
//
// A dump of many gigabytes would otherwise pile up in the page cache, and push out
// the files of the server that is being examined.
func fillAndFlush(file *os.File, fill func(io.Writer) error) error {
	const interval = 50 * time.Millisecond
	filled, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for ticks := time.Tick(interval); ; {
			select {
			case <-filled:
				return
			case <-ticks:
				// Linux starts to write the dirty pages, and drops those that are written. It is only advice.
				_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
			}
		}
	}()
	err := fill(WithinRoom(file))
	close(filled)
	if <-ended; err != nil {
		return err
	}
	return file.Sync()
}
