package outfile

import (
	"io"
	"os"
	"time"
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
				dropFromCache(file)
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
