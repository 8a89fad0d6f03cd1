package thread

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
)

// threadRegistry lists the threads of the process.
type threadRegistry struct {
	// world is held for a whole safepoint, and to change the list.
	world   sync.Mutex
	threads atomic.Pointer[[]*Thread]
	// The exported list alternates between two, so a debugger never sees one half written.
	exported [2]struct {
		list     *layout.ThreadsList
		capacity int
	}

	mu      sync.Mutex
	spare   []*layout.JavaThread
	vtables map[layout.ThreadKind]layout.Address
}

var registry = threadRegistry{vtables: map[layout.ThreadKind]layout.Address{}}

// All returns the registered threads. They may exit at the next safepoint.
func All() []*Thread {
	if threads := registry.threads.Load(); threads != nil {
		return *threads
	}
	return nil
}

func (r *threadRegistry) vtable(kind layout.ThreadKind) layout.Address {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.vtables[kind] == 0 {
		r.vtables[kind] = layout.VtableOf(string(kind))
	}
	return r.vtables[kind]
}

func (r *threadRegistry) newRecord() (record *layout.JavaThread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.spare) > 0 {
		record, r.spare = r.spare[0], r.spare[1:]
		return record
	}
	record = layout.New[layout.JavaThread]()
	record.OS = layout.New[layout.OSThread]()
	return record
}

func (r *threadRegistry) publish(threads []*Thread) {
	r.threads.Store(&threads)
	r.exported[0], r.exported[1] = r.exported[1], r.exported[0]
	next := &r.exported[0]
	if next.list == nil || next.capacity < len(threads) {
		next.list, next.capacity = layout.New[layout.ThreadsList](), 2*len(threads)+16
		next.list.Threads = layout.Allocate(next.capacity * layout.WordSize)
	}
	for i, t := range threads {
		*next.list.Threads.Plus(i * layout.WordSize).Pointer() = layout.AddressOf(t.Java)
	}
	next.list.Length = uint32(len(threads))
	layout.Shared.Threads = next.list
}

// Register makes the collector aware of a thread. The caller must not be InJava.
func (t *Thread) Register() {
	registry.world.Lock()
	defer registry.world.Unlock()
	registry.publish(append(slices.Clone(All()), t))
	// A thread without a Go processor would wait out another's time slice.
	const spare, most = 2, 256
	if want := min(len(All())+spare, most); want > runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(min(2*want, most))
	}
}

// Unregister ends the thread's access to the heap and frees its memory.
func (t *Thread) Unregister() {
	atomic.StoreUint32(&t.Java.State, layout.Blocked)
	registry.world.Lock()
	registry.publish(slices.DeleteFunc(slices.Clone(All()), func(other *Thread) bool { return other == t }))
	registry.world.Unlock()
	t.memory.Unmap()
	registry.mu.Lock()
	defer registry.mu.Unlock()
	registry.spare = append(registry.spare, t.Java)
}

// requestSafepoint takes the world's lock, and asks the other threads to stop.
func (t *Thread) requestSafepoint() (others []*Thread) {
	t.Block(registry.world.Lock)
	others = slices.DeleteFunc(slices.Clone(All()), func(other *Thread) bool { return other == t })
	atomic.AddUint32(&layout.Shared.SafepointCounter, 1)
	for _, other := range others {
		other.Java.StackLimit = ^layout.Address(0) >> 1
		atomic.StoreUint32(&other.Java.PollWord, 1)
	}
	return others
}

// StopOthers makes every other thread stop for good at its next poll, or when its native method returns.
func (t *Thread) StopOthers() { t.requestSafepoint() }

// AtSafepoint runs f while no other thread touches the heap. Other safepoints may come first.
// It tells f how long the others took to stop.
func (t *Thread) AtSafepoint(f func(reaching time.Duration)) {
	others, start := t.requestSafepoint(), time.Now()
	defer registry.world.Unlock()
	defer func() {
		for _, other := range others {
			other.Java.StackLimit = other.stackLimit
			atomic.StoreUint32(&other.Java.PollWord, 0)
		}
		atomic.AddUint32(&layout.Shared.SafepointCounter, 1)
		futexWake(&layout.Shared.SafepointCounter, len(others))
	}()
	for _, other := range others {
		for tries := 0; atomic.LoadUint32(&other.Java.State) == layout.InJava; tries++ {
			if tries < 100 {
				Yield()
			} else {
				futexWait(new(uint32), 0, 50*time.Microsecond)
			}
		}
	}
	f(time.Since(start))
}

// Yield offers the processor to another thread.
func Yield() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }

// SetName names the calling OS thread, as far as the kernel has room.
func SetName(name string) {
	text := append([]byte(name), 0)
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&text[0])), 0)
}
