package thread

/*
#cgo LDFLAGS: -Wl,--wrap=pthread_create
#include <stddef.h>
#include <stdint.h>
int jvm_start_thread(size_t stack_size, uintptr_t handle);
void jvm_keep_spare_threads(int wanted);
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"syscall"
)

const (
	// nativeReserve is added to a stack for the C library's thread-local storage and for the ways into Go and out.
	nativeReserve = 256 << 10
	// Once the kernel has refused a thread, Go gets few processors, so that the spare threads can serve them all.
	spareThreads, scarceProcessors = 8, 4
	// bootThreads are as many as the VM and the class library start by themselves. Hello World pays for no spares.
	bootThreads = 7
)

// An OSThread has been granted by the kernel, and waits for its work.
//
// Go's own threads would not do: all have the same stack size, and it is fatal if one is refused.
type OSThread struct {
	ready Event
	body  func()
}

// NewOSThread starts a thread on whose stack native code can use a number of bytes.
func NewOSThread(stackSize int) (*OSThread, error) {
	if len(All()) >= bootThreads {
		C.jvm_keep_spare_threads(spareThreads)
	}
	started := &OSThread{}
	handle := cgo.NewHandle(started)
	if errno := C.jvm_start_thread(C.size_t(stackSize+nativeReserve), C.uintptr_t(handle)); errno != 0 {
		handle.Delete()
		runtime.GOMAXPROCS(scarceProcessors)
		return nil, syscall.Errno(errno)
	}
	return started, nil
}

// Run gives the thread its work, after which it ends. The goroutine is locked to the thread.
func (o *OSThread) Run(body func()) {
	o.body = body
	o.ready.Signal()
}

//export threadMain
func threadMain(id C.uintptr_t) {
	started := cgo.Handle(id).Value().(*OSThread)
	cgo.Handle(id).Delete()
	started.ready.Wait(Forever)
	started.body()
}
