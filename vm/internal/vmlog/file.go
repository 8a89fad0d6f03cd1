package vmlog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

const filePrefix = "file="

// A rotatingFile moves to NAME.0, NAME.1 and so on when it is full, and replaces the oldest of those.
type rotatingFile struct {
	path  string
	count int
	limit int64

	file    *os.File
	written int64
	next    int // the number of the next archive
}

func openRotating(s Setting, start time.Time) (*rotatingFile, error) {
	expand := strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", start.Format("2006-01-02_15-04-05"), "%hn", hostname())
	f := &rotatingFile{path: expand.Replace(strings.TrimPrefix(s.output, filePrefix)), count: s.fileCount, limit: s.fileSize}
	switch info, err := os.Stat(f.path); {
	case err == nil && !info.Mode().IsRegular(): // such as /dev/stdout
		f.count = 0
	case err == nil && f.count > 0:
		f.next = f.oldestArchive()
		return f, f.rotate()
	}
	return f, f.open()
}

func (f *rotatingFile) archive(number int) string {
	return fmt.Sprintf("%s.%0*d", f.path, len(strconv.Itoa(f.count-1)), number)
}

// oldestArchive prefers a number that is not in use.
func (f *rotatingFile) oldestArchive() (oldest int) {
	var oldestTime time.Time
	for number := range f.count {
		info, err := os.Stat(f.archive(number))
		if err != nil {
			return number
		}
		if number == 0 || info.ModTime().Before(oldestTime) {
			oldest, oldestTime = number, info.ModTime()
		}
	}
	return oldest
}

func (f *rotatingFile) open() error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	if err == nil {
		f.file.Close()
		f.file, f.written = file, 0
	}
	return err
}

func (f *rotatingFile) rotate() error {
	if err := os.Rename(f.path, f.archive(f.next)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.next = (f.next + 1) % f.count
	return f.open()
}

func (f *rotatingFile) Write(line []byte) (int, error) {
	n, err := f.file.Write(line)
	if f.written += int64(n); err == nil && f.count > 0 && f.limit > 0 && f.written >= f.limit {
		err = f.rotate()
	}
	return n, err
}
