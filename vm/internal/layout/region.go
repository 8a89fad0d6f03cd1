package layout

import (
	"fmt"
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

func newRegion(start Address, size int) Region { return Region{start, start.Plus(size), start} }

// Reserve sets address space aside.
func Reserve(size int) (Region, error) { return ReserveNear(0, size) }

// ReserveNear takes it at an address, if that is free.
func ReserveNear(wanted Address, size int) (Region, error) {
	size = AlignUp(size, PageSize)
	start, _, errno := syscall.Syscall6(syscall.SYS_MMAP, uintptr(wanted), uintptr(size), syscall.PROT_NONE,
		syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE, ^uintptr(0), 0)
	if errno != 0 {
		return Region{}, fmt.Errorf("cannot reserve %d KB of address space: %w", size>>10, errno)
	}
	region := newRegion(Address(start), size)
	return region, syscall.Madvise(region.Start.Bytes(size), madvDontDump)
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
