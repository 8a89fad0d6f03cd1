package jni

/*
#include "boundary.h"
extern uint8_t JVM_IsSupportedJNIVersion(int32_t);
*/
import "C"

import (
	"runtime"
	"unsafe"

	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// The slots of JavaVM's table.
const (
	attachCurrentThread = iota + 4
	detachCurrentThread
	getEnv
	attachCurrentThreadAsDaemon
)

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version int32
	name    layout.Address
	group   obj.Ref
}

func getJavaVM(_ *rt.Thread, a *arguments) obj.Value {
	*a.pointer().U64() = uint64(layout.AddressOf(&C.jni_java_vm))
	return obj.Int(0)
}

// invocation runs a function of JavaVM's table, on a thread that may have no env.
func invocation(slot int, a *arguments, current layout.Address) int64 {
	switch slot {
	case attachCurrentThread, attachCurrentThreadAsDaemon:
		out := a.pointer()
		if current == 0 {
			if current = attach(layout.At[attachArguments](a.pointer()), slot == attachCurrentThreadAsDaemon); current == 0 {
				return statusError
			}
		}
		*out.U64() = uint64(current)
		return 0
	case detachCurrentThread:
		return detach(current)
	case getEnv:
		out := a.pointer().U64()
		*out = 0
		if current == 0 {
			return statusDetached
		}
		if C.JVM_IsSupportedJNIVersion(C.int32_t(a.int())) == 0 {
			return statusVersion
		}
		*out = uint64(current)
		return 0
	}
	return statusError // the launcher alone destroys the VM
}

func attach(given *attachArguments, daemon bool) layout.Address {
	if given == nil {
		given = &attachArguments{}
	}
	runtime.LockOSThread()
	t := theVM.Attach(goString(given.name), given.group, daemon)
	if t == nil {
		runtime.UnlockOSThread()
		return 0
	}
	env := layout.AddressOf(envOf(t))
	C.jni_set_current_env(C.uintptr_t(env))
	t.EnterNative()
	return env
}

func detach(current layout.Address) int64 {
	if current == 0 {
		return 0
	}
	t := threadOf(current)
	t.LeaveNative()
	for range t.Frames() {
		t.EnterNative()
		return statusError // Java code is still running on it
	}
	envOf(t).dropFrames(nil)
	thrown := t.Pending()
	t.SetPending(obj.Null)
	t.Uncaught(thrown)
	t.UnlockAll()
	t.Detach()
	C.jni_set_current_env(0)
	runtime.UnlockOSThread()
	return 0
}

// Introduce lets C code that is about to run on a thread find it again, when it calls back.
func Introduce(t *rt.Thread) {
	if (*env)(unsafe.Pointer(&t.Java.JNIEnv)).functions == 0 {
		C.jni_set_current_env(C.uintptr_t(layout.AddressOf(envOf(t))))
	}
}

// CurrentThread returns the Java thread that C code is running on. A thread of C's own is attached as a daemon until it ends.
func CurrentThread() *rt.Thread {
	current := layout.Address(C.jni_get_current_env())
	if current == 0 {
		if current = attach(nil, true); current == 0 {
			fatal.Error("a thread of native code could not be attached for an upcall")
		}
		C.jni_detach_at_exit()
	}
	return threadOf(current)
}
