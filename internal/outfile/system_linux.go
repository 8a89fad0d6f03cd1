package outfile

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// raise signals this very thread, so that the signal arrives before the call returns.
func raise(s os.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), s.(unix.Signal)) // a thread may always signal itself
}

// dropFromCache has Linux start to write a file's dirty pages, and drop those that are written.
func dropFromCache(file *os.File) {
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED) // it is only advice
}
