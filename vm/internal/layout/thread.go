package layout

import "unsafe"

// A ThreadState says what a thread may be doing to the heap.
type ThreadState = uint32

// The states, numbered as in HotSpot. A safepoint waits only for threads InJava.
const (
	ThreadNew ThreadState = 2
	InNative  ThreadState = 4
	InJava    ThreadState = 8 // running bytecode or the VM's own code
	Blocked   ThreadState = 10
)

// A ThreadKind is the name of JavaThread or of a subtype.
type ThreadKind string

// The kinds.
const (
	OrdinaryThread       ThreadKind = "JavaThread"
	CompilerThread       ThreadKind = "CompilerThread"
	ServiceThread        ThreadKind = "ServiceThread"
	TrainingReplayThread ThreadKind = "TrainingReplayThread"
)

// A TLAB is the part of eden in which one thread allocates.
type TLAB struct {
	Start Address `vm:"_start,HeapWord*"`
	Top   Address `vm:"_top,HeapWord*"`
	End   Address `vm:"_end,HeapWord*"`
	// ToNext is the distance to the thread's next TLAB, which is a filler until then, or 0 if it has none yet.
	ToNext Address
	// Count is how many the thread has had since the last collection.
	Count int
}

// TLABReserve is the room past a TLAB's end, in which a filler always fits.
const TLABReserve = ElementsOffset

// OSThread identifies a thread to the kernel.
type OSThread struct {
	ID       int32    `vm:"_thread_id,OSThread::thread_id_t"`
	Activity Activity `vm:"_state,int"`
	Pthread  Address  `vm:"_pthread_id"`
}

// An Activity is a thread dump's word for what an OS thread does.
type Activity = int32

// The activities, numbered as in HotSpot.
const (
	Running Activity = iota + 2
	EnteringMonitor
	AwaitingCondition
	InObjectWait
)

// LockStackCapacity is the number of thin locks that a thread can hold.
const LockStackCapacity = 8

// A LockStack lists the objects that a thread has thin locks on.
type LockStack struct {
	Top     uint32                 `vm:"_top"` // the offset in the JavaThread of the first free slot
	Guard   Oop                    // always 0, so that the slot under the top can be read
	Objects [LockStackCapacity]Oop `vm:"_base[0],oop"`
}

// LockStack.Top of an empty and of a full stack.
const (
	LockStackEmpty = uint32(unsafe.Offsetof(JavaThread{}.Locks) + unsafe.Offsetof(LockStack{}.Objects))
	LockStackFull  = LockStackEmpty + LockStackCapacity*WordSize
)

// A HandleArea holds a thread's local handles. A deleted one is 0.
type HandleArea struct {
	Bottom Address `vm:"_bottom,oop*"`
	Top    Address `vm:"_top,oop*"`
	End    Address
}

// Thread is the root of the thread hierarchy.
type Thread struct {
	Vtable    Address
	TLAB      TLAB      `vm:"_tlab"`
	Allocated int64     `vm:"_allocated_bytes"`
	OS        *OSThread `vm:"_osthread"`
}

// MaxArguments bounds the parameters of a method, with its receiver and an appendix.
const MaxArguments = 257

// A JavaThread is a thread that can run Java code.
type JavaThread struct {
	Thread
	// StackLimit is the lowest address for a frame. A safepoint raises it to stop calls.
	StackLimit Address
	PollWord   uint32      // not 0 while a safepoint wants the thread
	State      ThreadState `vm:"_thread_state,JavaThreadState"`
	Anchor     Anchor      `vm:"_top_frame"`
	// Current is what Thread.currentThread returns, and Carrier the platform thread.
	Current, Carrier, ScopedValueCache Oop
	// Exception is being thrown; Pending waits for native code to return.
	Exception, Pending Oop
	HashState          uint32     // of the generator of identity hashes
	OwnerID            int64      `vm:"_monitor_owner_id"`
	Locks              LockStack  `vm:"_lock_stack"`
	Handles            HandleArea `vm:"_local_handles"`

	CarrierHandle  OopHandle      `vm:"_threadObj"`
	CurrentHandle  OopHandle      `vm:"_vthread"`
	PendingMonitor *ObjectMonitor `vm:"_current_pending_monitor"`
	WaitingMonitor *ObjectMonitor `vm:"_current_waiting_monitor"`
	AwaitedClass   *Klass         `vm:"_class_to_be_initialized,InstanceKlass*"`
	Task           *CompileTask   `vm:"_compile_task"` // of a compiler thread
	StackBase      Address        `vm:"_stack_base"`
	StackSize      uint64         `vm:"_stack_size,size_t"`

	// JNIEnv belongs to the native interface. Its address is the thread's JNIEnv*.
	JNIEnv [4]Address `vm:"_jni_environment,JNIEnv"`
	Peer   unsafe.Pointer

	// The rest passes control between Go and compiled code.
	Exit      uint32
	Faulted   int32 // an access to a truncated file has been skipped
	SystemSP  Address
	Result    uint64
	Caught    Oop // from the return to a site that catches, until its next instruction
	Arguments [MaxArguments]uint64
}

// A ThreadsList is a snapshot of the running threads.
type ThreadsList struct {
	Length  uint32  `vm:"_length"`
	Threads Address `vm:"_threads,JavaThread**"`
}
