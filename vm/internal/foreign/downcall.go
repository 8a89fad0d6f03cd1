package foreign

// #include "calls.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jni"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// A downcall says how to call the C functions of one signature.
type downcall struct {
	arguments, results []place
	resultKind         byte
	stackWords         int
	// critical keeps the thread in the VM's state, so that nothing moves and C can be given arrays.
	critical bool
}

// entryOffset is that of the field in which a NativeEntryPoint has what makeDowncall returned.
var entryOffset int32

func makeDowncall(t *rt.Thread, a rt.Args) obj.Value {
	entryOffset = t.BootClass("jdk/internal/foreign/abi/NativeEntryPoint").Field("downcallStubAddress").Offset
	d := &downcall{
		arguments: placesOf(t, a.NonNull(2)), results: placesOf(t, a.NonNull(3)), critical: !a.Bool(6),
		resultKind: classfile.ReturnType(link.DescriptorOf(t, a.NonNull(0)))[0],
	}
	for _, p := range d.arguments {
		if p.kind == onStack {
			d.stackWords = max(d.stackWords, int(p.index)/layout.WordSize+1)
		}
	}
	return obj.Value(cgo.NewHandle(d))
}

func freeDowncall(_ *rt.Thread, a rt.Args) obj.Value {
	cgo.Handle(a.Long(0)).Delete()
	return obj.Bool(true)
}

// callDown is MethodHandle.linkToNative, whose last argument is a NativeEntryPoint.
func callDown(t *rt.Thread, a rt.Args) obj.Value {
	d := cgo.Handle(*a.Ref(a.Len() - 1).Oop().Field(entryOffset).U64()).Value().(*downcall)
	var (
		c     call
		roles [roleCount]uint64
	)
	stack := make([]uint64, d.stackWords)
	for i, p := range d.arguments {
		bits := uint64(a.Value(i))
		if i+1 < len(d.arguments) && d.arguments[i+1].kind == isOffset {
			bits = uint64(a.Ref(i).Oop()) + uint64(a.Long(i+1))
		}
		switch p.kind {
		case inInteger, inVector:
			*c.register(p) = bits
		case onStack:
			stack[p.index/layout.WordSize] = bits
		case inRole:
			roles[p.index] = bits
		}
	}
	c.target, c.stack_words = C.uintptr_t(roles[targetAddress]), C.uint64_t(len(stack))
	jni.Introduce(t)
	if !d.critical {
		t.EnterNative()
	}
	c = call(C.foreign_downcall(C.struct_call(c), (*C.uint64_t)(unsafe.SliceData(stack))))
	if !d.critical {
		t.LeaveNative()
	}
	if state := layout.Address(roles[capturedState]); state != 0 {
		*state.I32() = int32(c.error)
	}
	if len(d.results) == 1 {
		return jni.Narrow(d.resultKind, *c.register(d.results[0]))
	}
	c.eachBuffered(d.results, layout.Address(roles[returnBuffer]), func(register, slot *uint64) { *slot = *register })
	return obj.Void
}
