//go:build linux

package debugger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/internal/host"
)

// A memoryStore lies outside Go's heap, so that it is given back at once.
type memoryStore struct{ data []byte }

func newMemoryStore() store { return &memoryStore{} }

func (s *memoryStore) grow(size int) (err error) {
	if size <= len(s.data) {
		return nil
	}
	var data []byte
	if s.data == nil {
		data, err = host.Allocate(size)
	} else {
		data, err = unix.Mremap(s.data, size, unix.MREMAP_MAYMOVE)
	}
	if err != nil {
		return Errorf(Failed, "not enough memory for a copy of %d MiB: %w", size>>20, err)
	}
	s.data = data
	return nil
}

// reserve touches each page. The goroutines take turns by huge pages.
func (s *memoryStore) reserve(ctx context.Context, size int) error {
	const hugePage = 2 << 20
	if err := s.grow(size); err != nil {
		return err
	}
	var group sync.WaitGroup
	for worker := range copiers() {
		group.Go(func() {
			for from := worker * hugePage; from < size && ctx.Err() == nil; from += copiers() * hugePage {
				for at := from; at < min(from+hugePage, size); at += pageSize {
					s.data[at] = 0
				}
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

func (s *memoryStore) ReadAt(buffer []byte, offset int64) (int, error) {
	return copy(buffer, s.data[offset:]), nil
}

func (s *memoryStore) direct() []byte                 { return s.data }
func (s *memoryStore) writer(func()) storeWriter      { return s }
func (s *memoryStore) buffer(offset, size int) []byte { return s.data[offset : offset+size] }
func (s *memoryStore) keep(int, []byte) error         { return nil }

// release frees the pages now, and the addresses when the store is unreachable.
// Until then a result may hold a slice of them, which must not fault.
func (s *memoryStore) release() {
	if s.data == nil {
		return
	}
	const fresh = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_FIXED
	// If this fails, the pages go with the addresses.
	_, _ = unix.MmapPtr(-1, 0, unsafe.Pointer(&s.data[0]), uintptr(len(s.data)), unix.PROT_READ, fresh)
	runtime.AddCleanup(s, host.Free, s.data)
}

// A fileStore is not mapped, so its pages are never this program's own.
type fileStore struct {
	file *os.File
	// owned says that the file is closed with the store.
	owned bool
}

func newFileStore(file *os.File, owned bool) store { return &fileStore{file, owned} }

// reserve writes zeros if the page cache can hold them, since to overwrite its pages is quicker than to make them.
func (s *fileStore) reserve(ctx context.Context, size int) error {
	if err := unix.Fallocate(int(s.file.Fd()), 0, 0, int64(size)); err != nil && !errors.Is(err, unix.EOPNOTSUPP) {
		return cannotKeep(err)
	}
	if residentRoom().Bytes < int64(size) {
		return nil
	}
	block := make([]byte, blockSize)
	for at := 0; at < size && ctx.Err() == nil; at += blockSize {
		if _, err := s.file.WriteAt(block, int64(at)); err != nil {
			return cannotKeep(err)
		}
	}
	return context.Cause(ctx)
}

func (s *fileStore) direct() []byte { return nil }
func (s *fileStore) grow(int) error { return nil }

func (s *fileStore) ReadAt(buffer []byte, offset int64) (int, error) {
	return s.file.ReadAt(buffer, offset)
}

func (s *fileStore) writer(stalled func()) storeWriter {
	return fileWriter{s.file, make([]byte, blockSize), stalled}
}

func (s *fileStore) release() {
	if s.owned {
		s.file.Close()
	}
}

type fileWriter struct {
	file    *os.File
	block   []byte
	stalled func()
}

// stallLimit is well over the 200 ms for which the kernel holds back a writer at a time (MAX_PAUSE in mm/page-writeback.c).
const stallLimit = 3 * time.Second

func (w fileWriter) buffer(_, size int) []byte { return w.block[:size] }

func (w fileWriter) keep(offset int, data []byte) error {
	defer time.AfterFunc(stallLimit, w.stalled).Stop()
	if _, err := w.file.WriteAt(data, int64(offset)); err != nil {
		return cannotKeep(err)
	}
	return nil
}

func cannotKeep(err error) error { return fmt.Errorf("cannot keep a copy of the target: %w", err) }
