package jni

/*
#include <stdlib.h>
#include "boundary.h"
*/
import "C"

import (
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// An env is what a JNIEnv* points to. It lies inside the thread's JavaThread, where code.Downcall reads it too.
type env struct {
	functions layout.Address
	critical  criticalRegions
	frames    *localFrame // those from PushLocalFrame, in C memory
	// stackLimit is where C's stack is too full for another call into Java, once that is known.
	stackLimit layout.Address
}

// criticalRegions is one word, which is 0 while none is open.
type criticalRegions struct {
	open int32
	// holding is set where an array is not pinned. The thread then stays in the
	// VM's state, so that no safepoint can start and nothing moves.
	holding bool
}

func (c *criticalRegions) closeAll(t *rt.Thread) {
	*c = criticalRegions{}
	t.Unpin()
}

func envOf(t *rt.Thread) *env {
	e := (*env)(unsafe.Pointer(&t.Java.JNIEnv))
	e.functions = layout.AddressOf(&C.jni_functions)
	return e
}

func threadOf(env layout.Address) *rt.Thread {
	return rt.ThreadOf(layout.At[layout.JavaThread](env - layout.Address(unsafe.Offsetof(layout.JavaThread{}.JNIEnv))))
}

// checkStack ends a recursion through C before the system's stack overflows. The arguments are on that stack.
func checkStack(t *rt.Thread, a *arguments) {
	const reach = 1 << 20 // further below is another stack, such as a coroutine's
	e := envOf(t)
	if e.stackLimit == 0 {
		e.stackLimit = layout.Address(C.jni_stack_limit())
	}
	if e.stackLimit-layout.AddressOf(a) < reach {
		t.ThrowStackOverflow()
	}
}

// arguments is the System V va_list.
type arguments struct {
	integerOffset, floatOffset uint32
	stack, registers           layout.Address
}

const (
	integerRegistersEnd = 6 * 8
	floatRegistersEnd   = integerRegistersEnd + 8*16
)

func (a *arguments) word() uint64 {
	if a.integerOffset == integerRegistersEnd {
		return a.fromStack()
	}
	a.integerOffset += 8
	return *(a.registers + layout.Address(a.integerOffset-8)).U64()
}

func (a *arguments) floatWord() uint64 {
	if a.floatOffset == floatRegistersEnd {
		return a.fromStack()
	}
	a.floatOffset += 16
	return *(a.registers + layout.Address(a.floatOffset-16)).U64()
}

func (a *arguments) fromStack() uint64 {
	a.stack += 8
	return *(a.stack - 8).U64()
}

func (a *arguments) int() int                { return int(int32(a.word())) }
func (a *arguments) pointer() layout.Address { return layout.Address(a.word()) }
func (a *arguments) handle() obj.Ref         { return obj.Ref(a.word()) }
func (a *arguments) text() string            { return goString(a.pointer()) }

// ref turns a cleared weak handle into null.
func (a *arguments) ref() obj.Ref {
	if ref := a.handle(); ref.Oop() != 0 {
		return ref
	}
	return obj.Null
}

func (a *arguments) nonNull(t *rt.Thread) obj.Ref {
	ref := a.ref()
	if ref == obj.Null {
		t.Throw(rt.NullPointerException, "")
	}
	return t.Local(ref.Oop()) // it may be weak
}

func (a *arguments) class(t *rt.Thread) *meta.Class { return meta.ClassOf(a.nonNull(t)) }

// value reads a fixed parameter. Variadic floats come as doubles instead.
func (a *arguments) value(kind byte) obj.Value {
	switch kind {
	case 'F', 'D':
		return Narrow(kind, a.floatWord())
	case 'L':
		return a.ref().Value()
	}
	return Narrow(kind, a.word())
}

func goString(address layout.Address) string { return C.GoString(layout.At[C.char](address)) }

func malloc(t *rt.Thread, size int) layout.Address {
	memory := C.calloc(C.size_t(size)+1, 1)
	if memory == nil {
		t.Throw(rt.OutOfMemoryError, "C heap space")
	}
	return layout.Address(uintptr(memory))
}

func free(memory layout.Address) { C.free(unsafe.Pointer(layout.At[byte](memory))) }

// A function is one entry of the table.
type function struct {
	run    func(t *rt.Thread, a *arguments) obj.Value
	result resultKind
}

type resultKind uint8

const (
	plain       resultKind = iota // 0 after an exception
	status                        // negative after an exception
	local                         // a local handle
	keepsLocals                   // the function manages local handles, and cannot throw
)

const (
	statusError    = -1
	statusDetached = -2
	statusVersion  = -3
)

//export jniUpcall
func jniUpcall(slot C.int, list, currentEnv C.uintptr_t) C.uint64_t {
	a := layout.At[arguments](layout.Address(list))
	first := a.pointer()
	if slot >= C.ENV_SLOTS && slot < C.ENV_SLOTS+C.VM_SLOTS {
		return C.uint64_t(invocation(int(slot-C.ENV_SLOTS), a, layout.Address(currentEnv)))
	}
	t, e := threadOf(first), layout.At[env](first)
	if !e.critical.holding {
		t.LeaveNative()
	}
	result := functions[slot].call(t, a)
	if !e.critical.holding {
		t.EnterNative()
	}
	return C.uint64_t(result)
}

func (f *function) call(t *rt.Thread, a *arguments) (result obj.Value) {
	if f.result == keepsLocals {
		return f.run(t, a)
	}
	mark := t.Mark()
	// An exception that is pending stays so, and is out of the way of any Java code that runs.
	pending := t.Pending()
	t.SetPending(obj.Null)
	if thrown := t.Try(func() { result = f.run(t, a) }); thrown != obj.Null {
		if pending = thrown; f.result == status {
			result = obj.Int(statusError)
		}
	}
	if pending != obj.Null {
		t.SetPending(pending)
	}
	if f.result != local || result == 0 {
		t.Release(mark)
		return result
	}
	object := result.Ref().Oop()
	t.Release(mark)
	return t.RecycledLocal(object).Value()
}
