package code

/*
#cgo CFLAGS: -O2
#include "leaves.h"

static void enter(uintptr_t stub, uintptr_t thread, uintptr_t pc, uintptr_t sp) {
	((void (*)(uintptr_t, uintptr_t, uintptr_t))stub)(thread, pc, sp);
}
*/
import "C"

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/x86"
)

// The build fails here if a constant of leaves.h is not Go's.
var _ [0]struct{} = [(C.KLASS ^ layout.KlassOffset) | (C.LENGTH ^ layout.LengthOffset) | (C.ELEMENTS ^ layout.ElementsOffset) |
	(C.UNLOCKED ^ layout.Unlocked) | (C.HAS_MONITOR ^ layout.HasMonitor) | (C.HASH_SHIFT ^ layout.HashShift) |
	(C.NARROW_SHIFT ^ layout.NarrowShift) |
	(C.CARD_SHIFT ^ heap.CardShift) | (C.DIRTY_CARD ^ heap.DirtyCard) | (C.OBJECT_TYPE ^ layout.ObjectType)]struct{}{}

// Run continues compiled code at an address until it exits. It goes through cgo,
// so that Go's own collector does not wait for it.
func Run(t *layout.JavaThread, pc, sp address) Exit {
	C.enter(C.uintptr_t(stubs.enter), C.uintptr_t(layout.AddressOf(t)), C.uintptr_t(pc), C.uintptr_t(sp))
	return Exit(t.Exit)
}

// RunAfterRequest is Run for a frame whose registers a request has saved.
func RunAfterRequest(t *layout.JavaThread) Exit {
	return Run(t, stubs.restore, t.Anchor.SP-SavedRegistersSize)
}

// A Leaf is a C function that does the common case of a native method.
type Leaf struct {
	Class, Name string
	function    unsafe.Pointer
}

// NewArrays is the common case of multianewarray. Like the leaves, it needs Leaves to have been called.
var NewArrays = &routine.Routine{Name: "new_arrays", Entry: C.jvm_new_arrays}

// Leaves prepares the leaves, and lists them.
func Leaves(cloneable *layout.Klass) []Leaf {
	C.jvm_leaf_layout = C.struct_leaf_layout{
		card_base: C.uintptr_t(heap.CardBase), cloneable: C.uintptr_t(cloneable.Address()),
		layout_helper: C.int32_t(unsafe.Offsetof(anyKlass.LayoutHelper)), check_offset: C.int32_t(CheckOffsetOffset),
		secondary: C.int32_t(unsafe.Offsetof(anyKlass.Secondary)), element: C.int32_t(ElementKlassOffset),
		mirror: C.int32_t(unsafe.Offsetof(anyKlass.Mirror)), super: C.int32_t(unsafe.Offsetof(anyKlass.Super)),
		mirror_klass:       C.int32_t(layout.Shared.MirrorKlassOffset),
		mirror_array_klass: C.int32_t(layout.Shared.MirrorArrayKlassOffset),
		tlab_top:           C.int32_t(TLABTop.Offset), tlab_end: C.int32_t(TLABEnd.Offset),
		hash_state: C.int32_t(unsafe.Offsetof(anyThread.HashState)),
		arguments:  C.int32_t(Argument(0).Offset),
		narrow:     C._Bool(layout.NarrowReferences),
	}
	return []Leaf{
		{"java/lang/System", "arraycopy", C.jvm_leaf_arraycopy},
		{"java/lang/System", "identityHashCode", C.jvm_leaf_hash},
		{"java/lang/Object", "hashCode", C.jvm_leaf_hash},
		{"java/lang/Object", "clone", C.jvm_leaf_clone},
		{"java/lang/reflect/Array", "newArray", C.jvm_leaf_new_array},
		{"java/lang/Class", "isInstance", C.jvm_leaf_is_instance},
		{"java/lang/Class", "isAssignableFrom", C.jvm_leaf_is_assignable},
		{"java/lang/Class", "getSuperclass", C.jvm_leaf_superclass},
	}
}

// Entry generates a method entry that tries the leaf, and then the interpreter.
func (l Leaf) Entry() (layout.Address, error) {
	// No register survives a call, so C's callee-saved ones are free to hold things.
	const stack, method = x86.RBP, x86.RBX
	arguments := ArgumentRegisters[:len(ArgumentRegisters)-1]
	return installStub(l.Name, func(a *x86.Assembler) {
		var notDone x86.Label
		for i, r := range arguments {
			a.Move(Argument(i), x86.R(r))
		}
		a.Move(x86.R(stack), x86.R(x86.RSP))
		a.Move(x86.R(method), x86.R(x86.RAX))
		a.Move(x86.R(x86.R9), x86.R(Thread))
		a.ArithImm(x86.And, x86.Qword, x86.R(x86.RSP), -16)
		a.LoadImm(x86.RAX, int64(uintptr(l.function)))
		a.CallThrough(x86.R(x86.RAX))
		a.Move(x86.R(x86.RSP), x86.R(stack))
		a.Op(x86.Dword, x86.Test, x86.RDX, x86.R(x86.RDX))
		a.JumpIf(x86.Equal, &notDone)
		a.Return()
		a.Bind(&notDone)
		a.Move(x86.R(x86.RAX), x86.R(method))
		exit(a, Calls, 0)
	})
}
