package host

import "golang.org/x/sys/unix"

// Allocate returns zeros from outside Go's heap. A page costs nothing until it is used, and Free gives them all back at once.
func Allocate(size int) ([]byte, error) {
	data, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		// Large pages make reading at random quicker. It is only a hint.
		_ = unix.Madvise(data, unix.MADV_HUGEPAGE)
	}
	return data, err
}

// Free takes what Allocate returned.
func Free(data []byte) {
	_ = unix.Munmap(data) // cannot fail on a whole mapping
}
