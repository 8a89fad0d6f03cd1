package layout

import (
	"fmt"
	"sync"
	"syscall"
)

const (
	// PageSize is the unit of mapping.
	PageSize = 4096

	madvDontDump = 16
	madvDoDump   = 17
	commitStep   = 1 << 20
)

// A Region is reserved address space. Only its committed part is in a core file.
type Region struct{ Start, End, Committed Address }

// Reserve sets address space aside. flags are added to those of mmap.
func Reserve(size, flags int) (Region, error) {
	size = AlignUp(size, PageSize)
	start, _, errno := syscall.Syscall6(syscall.SYS_MMAP, 0, uintptr(size), syscall.PROT_NONE,
		uintptr(syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE|flags), ^uintptr(0), 0)
	if errno != 0 {
		return Region{}, fmt.Errorf("cannot reserve %d KB of address space: %w", size>>10, errno)
	}
	region := Region{Address(start), Address(start).Plus(size), Address(start)}
	return region, syscall.Madvise(region.Start.Bytes(size), madvDontDump)
}

// Map reserves and commits zeroed memory.
func Map(size int) (Region, error) {
	region, err := Reserve(size, 0)
	if err == nil {
		err = region.Commit(region.End, syscall.PROT_READ|syscall.PROT_WRITE)
	}
	return region, err
}

// Commit makes the region usable at least up to end.
func (r *Region) Commit(end Address, protection int) error {
	if end <= r.Committed {
		return nil
	}
	if end > r.End {
		return syscall.ENOMEM
	}
	end = min(AlignUp(end, commitStep), r.End)
	added := r.Committed.Bytes(int(end - r.Committed))
	if err := syscall.Mprotect(added, protection); err != nil {
		return err
	}
	r.Committed = end
	return syscall.Madvise(added, madvDoDump)
}

// Unmap gives the address space back.
func (r *Region) Unmap() {
	_, _, _ = syscall.Syscall(syscall.SYS_MUNMAP, uintptr(r.Start), uintptr(r.End-r.Start), 0) // a whole mapping cannot fail
}

// Discard zeroes whole pages and gives their memory back.
func Discard(start, end Address) {
	if start < end {
		_ = syscall.Madvise(start.Bytes(int(end-start)), syscall.MADV_DONTNEED) // cannot fail on private pages
	}
}

// The metaspace lies below 2 GB, so that an object header, an instruction of the
// interpreter and an x86 operand can each hold a pointer into it in 32 bits.
const metaspaceSize = 640 << 20

var metaspace struct {
	sync.Mutex
	Region
	top Address
}

// Allocate returns zeroed metaspace, which is never freed.
func Allocate(size int) Address {
	metaspace.Lock()
	defer metaspace.Unlock()
	var err error
	if metaspace.top == 0 {
		metaspace.Region, err = Reserve(metaspaceSize, syscall.MAP_32BIT)
		metaspace.top = metaspace.Start
	}
	start := metaspace.top
	metaspace.top = start.Plus(AlignUp(size, WordSize))
	if err == nil {
		err = metaspace.Commit(metaspace.top, syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		panic(fmt.Errorf("out of memory for class metadata: %w", err))
	}
	return start
}

// MetaspaceUsage returns the bytes of class metadata in use, committed and reserved.
func MetaspaceUsage() (used, committed, reserved int) {
	metaspace.Lock()
	defer metaspace.Unlock()
	return int(metaspace.top - metaspace.Start), int(metaspace.Committed - metaspace.Start), metaspaceSize
}

// New allocates a T in the metaspace.
func New[T any]() *T { return At[T](Allocate(SizeOf[T]())) }

// NewSlice copies values into the metaspace.
func NewSlice[T any](values []T) Address { return CopySlice(nil, values) }

// A CString points to text that ends in NUL.
type CString Address

// NewCString copies text into the metaspace.
func NewCString(text string) CString { return CString(NewSlice([]byte(text + "\x00"))) }

// An Array is a length and that many values.
type Array[T any] struct {
	Length int32
	first  T
}

// NewArray copies values into an arena.
func NewArray[T any](arena *Arena, values []T) *Array[T] {
	array := At[Array[T]](arena.Allocate(SizeOf[Array[T]]() + (len(values)-1)*SizeOf[T]()))
	array.Length = int32(len(values))
	copy(array.Values(), values)
	return array
}

// Values views the array's content.
func (a *Array[T]) Values() []T { return SliceAt[T](AddressOf(&a.first), int(a.Length)) }

// InMetaspace reports whether an address is one that Allocate could return.
func InMetaspace(a Address) bool { return a >= metaspace.Start && a < metaspace.End }
