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

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/rt"
)

// theVM is global because the C side is: a process has one JavaVM.
var theVM *rt.VM

// Install loads libjava, and lets vm link native methods.
func Install(vm *rt.VM) error {
	theVM = vm
	C.jni_initialize(C.uintptr_t(layout.AddressOf(&layout.Shared.SafepointCounter)))
	if err := claimLibjvm(); err != nil {
		return fmt.Errorf("stand in for libjvm.so: %w", err)
	}
	libjava, err := open(filepath.Join(vm.JDK.Home, "lib", "libjava.so"))
	if err != nil {
		return err
	}
	vm.LinkNative = libjava.link
	vm.FinishNative = finish
	vm.Exit = func(status int) { C.exit(C.int(status)) }
	return nil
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
