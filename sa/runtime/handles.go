package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A HandleKind says what a jobject is.
type HandleKind string

// The kinds of handle.
const (
	LocalHandle  HandleKind = "local"
	GlobalHandle HandleKind = "global"
	WeakHandle   HandleKind = "weak"
	// InvalidHandle is for a number that is no handle, or no longer one.
	InvalidHandle HandleKind = "invalid"
)

// A Handle is a JNI reference.
type Handle struct {
	// Value is the jobject, with its tag.
	Value Address
	Kind  HandleKind
	// Object has no address if the handle is invalid, or weak and cleared.
	Object Object
	// Thread is the one that a local handle belongs to.
	Thread *JavaThread
	// Deleted marks an invalid value that would be a handle if its slot were in use.
	Deleted bool
	// Unreadable says why the object is not known.
	Unreadable error
}

// The low two bits of a jobject. The tags are not exported.
const (
	tagMask   = 3
	weakTag   = 1
	globalTag = 2
)

type slot = model.Slot

type jniRoots struct {
	_      types.Struct `vm:"JNIHandles"`
	Global Address      `vm:"_global_handles"`
	Weak   Address      `vm:"_weak_global_handles"`
	// Deleted is the object that the oldest VMs put in a deleted handle.
	Deleted Address `vm:"_deleted_handle,optional"`
}

func (vm *VM) jniRoots() (jniRoots, error) { return types.Globals[jniRoots](vm.db) }

// tagOf returns the tag of a kind. Globals got theirs in the release that brought lock stacks.
func (vm *VM) tagOf(kind HandleKind) Address {
	switch {
	case kind == WeakHandle:
		return weakTag
	case kind == GlobalHandle && vm.db.Has("LockStack"):
		return globalTag
	}
	return 0
}

// eachHandleSlot visits the slots of all global and weak handles, and of the local ones of threads.
func (vm *VM) eachHandleSlot(threads []Thread, visit func(HandleKind, *JavaThread, slot)) error {
	if vm.db.Has("HandleArea") {
		return vm.eachAreaSlot(threads, visit)
	}
	roots, err := vm.jniRoots()
	if err != nil {
		return err
	}
	eachIn := func(root Address, kind HandleKind) error {
		each := func(s slot) { visit(kind, nil, s) }
		if vm.db.Has("OopStorage") {
			return vm.eachStorageSlot(root, each)
		}
		return vm.eachBlockSlot(root, roots.Deleted, kind, each)
	}
	err = cmp.Or(eachIn(roots.Global, GlobalHandle), eachIn(roots.Weak, WeakHandle))
	for _, thread := range threads {
		t := thread.Java()
		for _, block := range append([]Address{t.raw.Handles}, t.walk().Handles...) {
			err = cmp.Or(err, vm.eachLocalSlot(block, roots.Deleted, func(s slot) { visit(LocalHandle, t, s) }))
		}
	}
	return err
}

// Handles returns every handle in use. With an error, it returns those that could be read.
func (vm *VM) Handles() ([]Handle, error) {
	threads, err := vm.javaThreads()
	var handles []Handle
	slotsErr := vm.eachHandleSlot(threads, func(kind HandleKind, t *JavaThread, s slot) {
		if !s.Free {
			handles = append(handles, vm.handleIn(kind, t, s))
		}
	})
	return handles, cmp.Or(err, slotsErr)
}

func (vm *VM) handleIn(kind HandleKind, t *JavaThread, s slot) Handle {
	h := Handle{Value: s.Address | vm.tagOf(kind), Kind: kind, Thread: t}
	if s.Free {
		return Handle{Value: h.Value, Kind: InvalidHandle, Deleted: true}
	}
	var addr Address
	if kind == LocalHandle {
		addr, h.Unreadable = vm.model.ResolveFromStack(oops.StackPlace{Thread: t.Address}, s.Content)
	} else {
		addr, h.Unreadable = vm.model.Resolve(s.Content)
	}
	object, err := vm.model.Object(addr)
	h.Object, h.Unreadable = describeObject(object), cmp.Or(h.Unreadable, err)
	return h
}

// DecodeHandles says what each raw jobject is. The tag and the place of its slot must agree.
func (vm *VM) DecodeHandles(values []Address) ([]Handle, error) {
	threads, err := vm.javaThreads()
	found := make(map[Address]Handle, len(values))
	for _, value := range values {
		found[value] = Handle{Value: value, Kind: InvalidHandle}
	}
	slotsErr := vm.eachHandleSlot(threads, func(kind HandleKind, t *JavaThread, s slot) {
		if _, wanted := found[s.Address|vm.tagOf(kind)]; wanted {
			h := vm.handleIn(kind, t, s)
			found[h.Value] = h
		}
	})
	handles := make([]Handle, len(values))
	for i, value := range values {
		if handles[i] = found[value]; handles[i].Kind == InvalidHandle && value&tagMask == 0 {
			handles[i] = cmp.Or(vm.argumentHandle(threads, value), handles[i])
		}
	}
	return handles, cmp.Or(err, slotsErr)
}

// argumentHandle is for the arguments of a native method, which point into its Java frame.
func (vm *VM) argumentHandle(threads []Thread, value Address) Handle {
	for _, thread := range threads {
		t := thread.Java()
		if !t.Stack.Contains(value) {
			continue
		}
		for _, frame := range t.walk().Frames {
			if !frame.Method.IsNative() {
				continue
			}
			if object, isHandle := frame.ArgumentHandle(value); isHandle {
				return Handle{Value: value, Kind: LocalHandle, Thread: t, Object: describeObject(object)}
			}
		}
	}
	return Handle{}
}

// HandleCounts are those of a thread dump.
type HandleCounts struct {
	Global int `json:"global"`
	// Weak includes the Cleared ones.
	Weak    int `json:"weak"`
	Cleared int `json:"cleared"`
}

// CountHandles counts the global and weak handles, without reading their objects.
func (vm *VM) CountHandles() (HandleCounts, error) {
	var counts HandleCounts
	err := vm.eachHandleSlot(nil, func(kind HandleKind, _ *JavaThread, s slot) {
		switch {
		case s.Free:
		case kind == GlobalHandle:
			counts.Global++
		default:
			// A coloured null is not all zeros.
			if counts.Weak++; s.Content < 1<<16 {
				counts.Cleared++
			}
		}
	})
	return counts, err
}
