// Package jni joins Java and C: it loads the JDK's libraries, calls native
// methods, and gives them the JNI function table.
package jni

/*
#cgo LDFLAGS: -rdynamic -ldl
#include <dlfcn.h>
#include <stdlib.h>
#include "boundary.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"path/filepath"
	"unsafe"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// theVM is global because the C side is: a process has one JavaVM.
var theVM *rt.VM

// Open loads libjava.
func Open(jdk config.JDK) (rt.NativeCode, error) {
	C.jni_initialize(C.uintptr_t(layout.AddressOf(&layout.Shared.SafepointCounter)))
	if err := claimLibjvm(); err != nil {
		return nil, fmt.Errorf("stand in for libjvm.so: %w", err)
	}
	libjava, err := open(filepath.Join(jdk.Home, "lib", "libjava.so"))
	return nativeCode{libjava}, err
}

// Serve makes a VM the one that C code reaches through JavaVM.
func Serve(vm *rt.VM) { theVM = vm }

type nativeCode struct{ libjava library }

func (nativeCode) Exit(status int) { C.exit(C.int(status)) }

func (nativeCode) Finish(t *rt.Thread, m *meta.Method, result uint64, frames layout.Address) obj.Value {
	return finish(t, m, result, frames)
}

type library struct{ handle unsafe.Pointer }

func open(path string) (library, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	handle := C.dlopen(name, C.RTLD_LAZY)
	if handle == nil {
		return library{}, errors.New(C.GoString(C.dlerror()))
	}
	return library{handle}, nil
}

func (l library) find(symbol string) uintptr {
	name := C.CString(symbol)
	defer C.free(unsafe.Pointer(name))
	return uintptr(C.dlsym(l.handle, name))
}
