package rt

import (
	"cmp"
	"fmt"
	"os"
	"time"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/thread"
)

// A Thread is a platform thread. Its methods are called on it alone, unless they say otherwise.
type Thread struct {
	thread.Thread
	VM *VM
	// Hidden keeps the thread out of the lists that the program can get.
	Hidden bool
	// Began is the VM's uptime when the thread was made.
	Began      time.Duration
	Contention Contention
	// AtNextPoll may be set at a safepoint. The thread then calls it once, at a point where it can throw.
	AtNextPoll func()

	daemon      bool
	handleFloor layout.Address
	allocations int
	nesting     int  // of calls from Go into Java
	outOfMemory bool // an OutOfMemoryError is being made
	speculating bool
	pinning     bool // it holds VM.pins
	loading     []pendingClass
	Resolving   []meta.PendingConstant
}

// ThreadOf returns the runtime's side of a thread.
func ThreadOf(java *layout.JavaThread) *Thread { return (*Thread)(java.Peer) }

// Threads returns the platform threads. Any thread may call it.
func (vm *VM) Threads() []*Thread {
	var threads []*Thread
	for _, t := range thread.All() {
		// It is the Thread's first field. The peer goes a moment before the thread does.
		threads = append(threads, (*Thread)(unsafe.Pointer(t)))
	}
	return threads
}

// Running returns the live platform thread of a java.lang.Thread, or nil.
func (vm *VM) Running(object obj.Ref) *Thread {
	if address := *vm.Known.ThreadAddress.Address(object).Pointer(); address != 0 {
		return ThreadOf(layout.At[layout.JavaThread](address))
	}
	return nil
}

// Object returns the platform thread's java.lang.Thread. Any thread may call it.
func (t *Thread) Object() obj.Ref { return obj.Ref(t.Java.CarrierHandle.Slot) }

// Current returns what Thread.currentThread does.
func (t *Thread) Current() obj.Ref { return obj.Ref(t.Java.CurrentHandle.Slot) }

// SetCurrent mounts or unmounts a virtual thread.
func (t *Thread) SetCurrent(object obj.Ref) {
	t.InflateAll()
	t.Java.Current, t.Java.OwnerID = object.Oop(), t.VM.Known.ThreadID.Get(t, object).Long()
}

// Name returns the name of the current java.lang.Thread.
func (t *Thread) Name() string { return obj.StringOf(t.VM.Known.ThreadName.Get(t, t.Current()).Ref()) }

func (vm *VM) newThread(kind layout.ThreadKind, stackSize int64) (*Thread, error) {
	t := &Thread{VM: vm, Began: vm.Uptime()}
	if err := t.Init(kind, vm.Options.ThreadStackSize(stackSize)); err != nil {
		return nil, err
	}
	t.Java.Peer, t.handleFloor = unsafe.Pointer(t), t.Java.Handles.Bottom
	t.Java.OwnerID = -int64(layout.AddressOf(t.Java)) // until it has a java.lang.Thread
	return t, nil
}

func (t *Thread) bind(object obj.Ref) {
	t.Java.Carrier, t.Java.Current = object.Oop(), object.Oop()
	t.VM.Known.ThreadAddress.Set(object, obj.Value(layout.AddressOf(t.Java)))
}

// StartThread is Thread.start0.
func (t *Thread) StartThread(object obj.Ref) {
	t.launch(object, layout.OrdinaryThread, false, func(t *Thread) { t.CallMethod(t.Object(), "run", "()V") })
}

// Spawn starts a daemon thread of the VM's own. It is hidden unless it is an ordinary one.
func (t *Thread) Spawn(name string, kind layout.ThreadKind, body func(*Thread)) {
	defer t.Release(t.Mark())
	object := t.Construct("java/lang/Thread", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;"+meta.StringType+"JZ)V",
		t.VM.lifecycle.systemGroup.Value(), obj.Null.Value(), t.NewString(name).Value(), obj.Long(0), obj.Bool(false))
	t.CallMethod(object, "setDaemon", "(Z)V", obj.Bool(true))
	t.launch(object, kind, kind != layout.OrdinaryThread, body)
}

func (t *Thread) launch(object obj.Ref, kind layout.ThreadKind, hidden bool, body func(*Thread)) {
	known := &t.VM.Known
	holder := known.ThreadHolder.Get(t, object).Ref()
	stackSize := t.Get(holder, "stackSize").Long()
	var (
		native *thread.OSThread
		err    error
	)
	t.Block(func() { native, err = thread.NewOSThread(t.VM.Options.ThreadStackSize(stackSize)) })
	if err != nil {
		t.throwNoThread()
	}
	child, err := t.VM.newThread(kind, stackSize)
	if err != nil {
		native.Run(func() {})
		t.throwNoThread()
	}
	child.Hidden, child.daemon = hidden, known.ThreadDaemon.Get(t, holder).Bool()
	t.Block(child.Register)
	child.bind(object)
	child.SetCurrent(object)
	child.setStatus(Runnable)
	t.VM.lifecycle.started(child)
	native.Run(func() {
		defer fatal.OnPanic()
		child.Adopt()
		child.SetNativeName(child.Name())
		child.Uncaught(child.Try(func() { body(child) }))
		child.Detach()
	})
}

func (t *Thread) throwNoThread() {
	t.Throw(OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
}

// SetNativeName names the OS thread.
func (t *Thread) SetNativeName(name string) { thread.SetName(classfile.ToUTF8(name)) }

// Uncaught hands an exception, if there is one, to the thread's handler.
func (t *Thread) Uncaught(thrown obj.Ref) {
	if thrown == obj.Null {
		return
	}
	again := t.Try(func() {
		t.CallMethod(t.Object(), "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", thrown.Value())
	})
	if again != obj.Null {
		fmt.Fprintf(os.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
			meta.TypeOf(again), classfile.ToUTF8(t.Name()))
	}
}

// Attach makes the calling OS thread, which must be locked, a Java thread. It returns nil if it cannot.
func (vm *VM) Attach(name string, group obj.Ref, daemon bool) *Thread {
	t, err := vm.newThread(layout.OrdinaryThread, 0)
	if err != nil {
		return nil
	}
	t.daemon = daemon
	t.Register()
	t.Adopt()
	if t.Try(func() { t.constructObject(name, cmp.Or(group, vm.lifecycle.mainGroup)) }) != obj.Null {
		t.leave()
		return nil
	}
	vm.lifecycle.started(t)
	return t
}

// constructObject gives a thread that is already running its java.lang.Thread.
func (t *Thread) constructObject(name string, group obj.Ref) {
	defer t.Release(t.Mark())
	known := &t.VM.Known
	object := t.New(known.Thread)
	t.bind(object)
	if name == "" {
		t.Call(known.Thread.DeclaredMethod("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"),
			object.Value(), group.Value(), obj.Null.Value())
	} else {
		t.Call(known.Thread.DeclaredMethod("<init>", "(Ljava/lang/ThreadGroup;"+meta.StringType+")V"),
			object.Value(), group.Value(), t.NewString(name).Value())
	}
	known.ThreadDaemon.Set(known.ThreadHolder.Get(t, object).Ref(), obj.Bool(t.daemon))
	t.SetCurrent(object)
	t.setStatus(Runnable)
}

// Detach ends the Java thread.
func (t *Thread) Detach() {
	t.terminate()
	t.leave()
	t.VM.lifecycle.ended(t)
}

// terminate lets those who join the thread go on.
func (t *Thread) terminate() {
	known := &t.VM.Known
	t.Try(func() { t.Call(known.Thread.DeclaredMethod("exit", "()V"), t.Object().Value()) }) // there is nobody left to tell
	t.Lock(t.Object())
	t.setStatus(Terminated)
	known.ThreadAddress.Set(t.Object(), 0)
	t.Notify(t.Object(), true)
	t.Unlock(t.Object())
}

func (t *Thread) leave() {
	heap.Retire(&t.Java.Thread)
	t.VM.ThreadCounts.EndedAllocated.Add(t.Java.Allocated)
	t.Java.Allocated, t.Java.Peer = 0, nil
	t.Unregister()
}

// Describe prints an exception that no Java code will see.
func (t *Thread) Describe(thrown obj.Ref) {
	fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", classfile.ToUTF8(t.Name()))
	if t.Try(func() { t.CallMethod(thrown, "printStackTrace", "()V") }) != obj.Null {
		fmt.Fprintln(os.Stderr, meta.TypeOf(thrown).ExternalName())
	}
}
