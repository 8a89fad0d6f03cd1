// Package rt is the core of the Java runtime, whose parts need each other: threads,
// allocation, calls into Java, exceptions, and loading and initialising classes.
//
// Go code holds Java objects only through a Ref, which stays right when the
// collector moves the object. A Java exception travels through Go code as a
// panic, from Throw or Call to Try or to the interpreter.
package rt

import (
	"path/filepath"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/jimage"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/thread"
	"example.com/jvmsa/vm/internal/vmlog"
)

// A VM is a Java virtual machine. A process has at most one.
type VM struct {
	Options *config.Options
	JDK     config.JDK
	Image   *jimage.Image
	Heap    *heap.Heap
	Log     *vmlog.Log
	Boot    *meta.Loader
	Known   meta.Known

	ClassCounts  ClassCounts
	ThreadCounts ThreadCounts
	Safepoints   SafepointCounts

	Engines
	// Compiler is nil in a VM that only interprets.
	Compiler Compiler
	observer Observer

	globals, weaks thread.Storage
	strings        obj.StringTable

	Modules     meta.Modules
	bootPath    bootPath
	constraints meta.Constraints
	lifecycle   lifecycle
	outOfMemory obj.Ref
	// referencesPending wakes the reference handler.
	referencesPending thread.Event
	// pins is read-locked by each thread that has pinned an array, and locked for a full collection.
	pins sync.RWMutex

	hierarchy    sync.Mutex // guards the links between classes and between loaders
	loaders      []*meta.Loader
	unloaded     []*meta.Loader // whose metadata has yet to be freed
	metadataGoal int
	unmirrored   []*meta.Class // loaded before java.lang.Class was
}

// Engines are what runs methods.
type Engines struct {
	Interpreter Interpreter
	// Natives are the native methods that are written in Go.
	Natives NativeTable
	// C has all the other native methods.
	C      NativeCode
	Agents Agents
}

// Agents are those of java.lang.instrument.
type Agents interface {
	// Transform lets them change a class that is about to be defined. It returns what a retransformation
	// starts from, if that is not the result.
	Transform(t *Thread, d *Definition) (untransformed []byte)
	// NativePrefixes returns what they have put before the names of native methods that they wrap.
	NativePrefixes() []string
}

// An Interpreter runs bytecode, and passes control to compiled code.
type Interpreter interface {
	// Execute runs a method on raw arguments. It leaves any exception in the thread.
	Execute(t *Thread, m *meta.Method, arguments []uint64) uint64
	// ForgetUnloaded removes dead classes from what has been noted in a live one.
	ForgetUnloaded(*meta.Class)
}

// NativeCode is the C side of the process.
type NativeCode interface {
	// Link finds a native method, or throws.
	Link(*Thread, *meta.Method) Native
	// Finish completes a call that compiled code made to C, given its raw result and the JNI frames that it started with.
	Finish(t *Thread, m *meta.Method, result uint64, frames layout.Address) obj.Value
	// Exit ends the process as C does, which flushes its streams and runs its exit handlers.
	Exit(status int)
}

// An Observer is told what monitoring tools want to know.
type Observer interface {
	// Collected is called at the safepoint of each collection.
	Collected(Collection)
	// OutOfMemory is called before the VM throws that error for want of heap or metaspace.
	OutOfMemory(t *Thread, message string)
	// Halting is called as the process ends.
	Halting()
}

// A Compiler is told what happens that affects compiled code. All but Stop and Collected may wait for a safepoint.
type Compiler interface {
	// Start is called once the class library can make threads.
	Start(*Thread)
	// Hot is called when a method's countdown has run out at a call.
	Hot(*Thread, *meta.Method)
	// HotLoop is called when it has at the head of a loop. It returns code to enter there, or nil.
	HotLoop(t *Thread, head meta.Location, locks int) *code.Method
	// Failed is called when code has met what it was not compiled for. It does not wait.
	Failed(compiled *code.Method, needsCaution bool)
	// MissesHandler is called when code has often needed the interpreter to catch an exception. It does not wait.
	MissesHandler(compiled *code.Method)
	// Overridden is called before a class that overrides these methods can be used.
	Overridden(*Thread, []*meta.Method)
	// Initialized is called when a class has been initialised.
	Initialized(*Thread, *meta.Class)
	// Collected is called at the safepoint of each collection.
	Collected()
	// Redefine calls replace at a safepoint, once no code or compilation depends on the methods that the classes have now.
	Redefine(t *Thread, classes []*meta.Class, replace func())
	// InvalidateAll deoptimises every frame, as a test of that.
	InvalidateAll(*Thread)
	// Work returns what has been compiled so far.
	Work() CompilerWork
	// Stop is called as the process ends.
	Stop()
}

// New makes a VM that has yet to be started.
func New(options *config.Options, jdk config.JDK, engines Engines) (*VM, error) {
	image, err := jimage.Open(filepath.Join(jdk.Home, "lib", "modules"))
	if err != nil {
		return nil, err
	}
	vm := &VM{Options: options, JDK: jdk, Image: image, Engines: engines}
	vm.lifecycle.init()
	vm.Log = vmlog.New(vm.lifecycle.start)
	for _, setting := range options.Log {
		if err := vm.Log.Apply(setting); err != nil {
			return nil, err
		}
	}
	if vm.Heap, err = heap.New(heap.Settings{
		Limit: int(options.MaxHeap), Initial: int(options.InitialHeap), Young: int(options.YoungSize),
		Workers: options.CollectorThreads, Narrow: options.NarrowReferences,
	}); err != nil {
		return nil, err
	}
	options.NarrowReferences = layout.NarrowReferences
	vm.globals.Blocks, vm.weaks.Blocks = &layout.Shared.GlobalHandles, &layout.Shared.WeakHandles
	vm.strings.Init()
	if err := code.Init(); err != nil {
		return nil, err
	}
	vm.bootPath.appended, vm.bootPath.packages = slices.Clone(options.BootClassPath), map[string]string{}
	vm.Boot = meta.NewBootLoader()
	vm.loaders = []*meta.Loader{vm.Boot}
	vm.exportSettings()
	vm.logHeap()
	layout.Publish()
	return vm, nil
}

// Connect gives the VM the parts that are made from it. The compiler may be nil.
func (vm *VM) Connect(compiler Compiler, observer Observer) {
	vm.Compiler, vm.observer = compiler, observer
}
