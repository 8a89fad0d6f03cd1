// Package roots finds the references from outside the heap that keep objects alive.
package roots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Kind says what holds a root.
type Kind string

// The kinds of root, from the one that explains a leak best.
const (
	Class     Kind = "class"
	JNIGlobal Kind = "jni-global"
	Stack     Kind = "stack"
	JNILocal  Kind = "jni-local"
	Thread    Kind = "thread"
	VM        Kind = "vm"
)

// A Root is a reference from outside the heap.
type Root struct {
	Kind   Kind
	Object Address
	Thread *runtime.JavaThread
	// Depth is that of a stack root's frame, from 0 for the innermost.
	Depth int
	// Handle is a JNI root's jobject.
	Handle Address
	// Holder names a stack root's method, or the VM's storage.
	Holder string
	// Guessed marks an operand, or a word of a running frame, that looks like a reference. Marking drops those that are not.
	Guessed bool
}

// A Set is all the roots, with the references between objects that only the VM has.
type Set struct {
	Roots []Root
	// Links are from loaders to their classes, and from classes to their superclasses and resolved constants.
	Links map[Address][]Address
	// Unloadable has the mirror of each class that its instances keep alive.
	Unloadable map[*oops.Klass]Address
	// Unsettled has the continuations whose frames may be half copied. What those hold is among the guessed roots.
	Unsettled map[Address]bool
	// Allocated rules out a guess at an object where the heap has none. It is given an object at or before it.
	Allocated func(r *heap.Reader, guess heap.Header, from Address) bool
	// Gaps say which roots could not be read.
	Gaps []error

	model *model.Model
}

// Find gathers the roots. One that cannot be read costs only itself.
func Find(m *model.Model, vm *runtime.VM) *Set {
	s := newSet(m)
	s.findAllocated(vm)
	s.gap("classes", s.addClasses())
	handles, err := vm.Handles()
	s.gap("JNI handles", err)
	s.addHandles(handles, runtime.GlobalHandle, JNIGlobal)
	threads, err := vm.JavaThreads()
	s.gap("threads", err)
	for _, t := range threads {
		s.gap(fmt.Sprintf("the stack of %q", t.Common().Name), s.addStack(t.Java()))
	}
	s.addHandles(handles, runtime.LocalHandle, JNILocal)
	for _, t := range threads {
		s.add(Root{Kind: Thread, Object: t.Java().Object, Thread: t.Java()})
		if mounted := t.Java().Mounted; mounted != nil {
			s.add(Root{Kind: Thread, Object: mounted.Object, Thread: mounted})
			if isRunning(t.Java()) {
				s.addUnsettled(mounted)
			}
		}
	}
	s.gap("the VM's own references", cmp.Or(s.addStorages(vm), s.addStatics()))
	return s
}

func newSet(m *model.Model) *Set {
	return &Set{model: m, Links: map[Address][]Address{}, Unloadable: map[*oops.Klass]Address{}, Unsettled: map[Address]bool{}}
}

func (s *Set) add(root Root) {
	if root.Object != 0 {
		s.Roots = append(s.Roots, root)
	}
}

func (s *Set) gap(what string, err error) {
	if err != nil {
		s.Gaps = append(s.Gaps, fmt.Errorf("roots in %s: %w", what, err))
	}
}

func (s *Set) addHandles(handles []runtime.Handle, kind runtime.HandleKind, as Kind) {
	var err error
	for _, h := range handles {
		if h.Kind == kind {
			s.add(Root{Kind: as, Object: h.Object.Address, Thread: h.Thread, Handle: h.Value})
			err = cmp.Or(err, h.Unreadable)
		}
	}
	s.gap(string(as)+" handles", err)
}

func (s *Set) addStack(t *runtime.JavaThread) error {
	walker, err := s.model.Walker()
	if err != nil {
		return err
	}
	stack := walker.Walk(t.Address, t.OS.CPU())
	err = stack.Err
	for depth, frame := range stack.Frames {
		root := Root{Kind: Stack, Thread: t, Depth: depth, Holder: frame.Method.String()}
		if t.Mounted != nil && depth < stack.Mounted {
			root.Thread = t.Mounted
		} else if t.Mounted != nil {
			root.Depth -= stack.Mounted
		}
		objects, frameErr := s.Held(frame)
		guesses := frame.Guesses()
		for _, root.Object = range objects {
			root.Guessed = frame.Running || slices.Contains(guesses, root.Object)
			s.add(root)
		}
		if !frame.Running {
			err = cmp.Or(err, frameErr)
		}
	}
	return err
}

// Held returns what a frame keeps alive: its references, and the class whose code it runs.
func (s *Set) Held(frame frames.Frame) ([]Address, error) {
	objects, err := frame.References()
	if mirror := s.Unloadable[frame.Method.Holder]; mirror != 0 {
		objects = append(objects, mirror)
	}
	return objects, err
}

func (s *Set) addStorages(vm *runtime.VM) error {
	if s.model.DB.Has("HandleBlock") {
		return s.addHandleBlocks()
	}
	storages, err := vm.Storages()
	for _, storage := range storages {
		for _, object := range storage.Objects {
			s.add(Root{Kind: VM, Object: object, Holder: storage.Name})
		}
	}
	return err
}

// addStatics is for older VMs, which keep their references in C++ variables.
func (s *Set) addStatics() (err error) {
	for _, t := range s.model.DB.Types() {
		for _, field := range t.Fields {
			if field.Static && (field.Type == "oop" || strings.HasSuffix(field.Type, "ArrayOop")) {
				object, fieldErr := s.model.InHandle(field.Address)
				s.add(Root{Kind: VM, Object: object.Address, Holder: t.Name + "::" + field.Name})
				err = cmp.Or(err, fieldErr)
			}
		}
	}
	return err
}
