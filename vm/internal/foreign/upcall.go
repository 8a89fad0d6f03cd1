package foreign

// #include "calls.h"
import "C"

import (
	"sync"
	"syscall"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/jni"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/x86"
)

// An upcall is a method handle that C can call.
type upcall struct {
	handle             obj.Ref
	kinds              []byte
	arguments, results []place
}

const stubSize, mostStubs = 32, 1 << 20

// upcalls are numbered by the places of their stubs.
var upcalls struct {
	sync.RWMutex
	stubs layout.Region
	all   []*upcall
	free  []int
}

func makeUpcall(t *rt.Thread, a rt.Args) obj.Value {
	handle, registers := a.NonNull(0), a.NonNull(2)
	u := &upcall{
		arguments: placesOf(t, t.Get(registers, "argRegs").Ref()), results: placesOf(t, t.Get(registers, "retRegs").Ref()),
	}
	for parameter := range classfile.ParameterTypes(link.DescriptorOf(t, t.Get(handle, "type").Ref())) {
		u.kinds = append(u.kinds, parameter[0])
	}
	upcalls.Lock()
	defer upcalls.Unlock()
	if len(upcalls.free) == 0 && addStub() != nil {
		return 0 // the class library throws OutOfMemoryError
	}
	number := upcalls.free[len(upcalls.free)-1]
	u.handle, upcalls.all[number], upcalls.free = t.VM.NewGlobal(handle), u, upcalls.free[:len(upcalls.free)-1]
	return obj.Value(upcalls.stubs.Start.Plus(number * stubSize))
}

func addStub() (err error) {
	if upcalls.all == nil {
		if upcalls.stubs, err = layout.Reserve(mostStubs * stubSize); err != nil {
			return err
		}
	}
	number := len(upcalls.all)
	stub := upcalls.stubs.Start.Plus(number * stubSize)
	if err := upcalls.stubs.Commit(stub+stubSize, syscall.PROT_READ|syscall.PROT_WRITE|syscall.PROT_EXEC); err != nil {
		return err
	}
	var a x86.Assembler
	a.LoadImm(x86.R10, int64(number))
	a.LoadImm(x86.R11, int64(uintptr(C.foreign_upcall_entry)))
	a.JumpThrough(x86.R(x86.R11))
	a.CopyTo(stub.Bytes(stubSize), uintptr(stub))
	upcalls.all, upcalls.free = append(upcalls.all, nil), append(upcalls.free, number)
	return nil
}

func freeUpcall(t *rt.Thread, a rt.Args) obj.Value {
	upcalls.Lock()
	defer upcalls.Unlock()
	number := int(layout.Address(a.Long(0))-upcalls.stubs.Start) / stubSize
	t.VM.DeleteHandle(upcalls.all[number].handle)
	upcalls.all[number], upcalls.free = nil, append(upcalls.free, number)
	return obj.Bool(true)
}

//export foreignUpcall
func foreignUpcall(state C.uintptr_t) {
	defer fatal.OnPanic()
	c := layout.At[call](layout.Address(state))
	upcalls.RLock()
	u := upcalls.all[c.target]
	upcalls.RUnlock()
	if u == nil {
		fatal.Error("C has called an upcall stub whose arena is closed")
	}
	t := jni.CurrentThread()
	if t.Java.State != layout.InNative {
		fatal.Error("C has called back into Java from a critical function")
	}
	t.LeaveNative()
	defer t.EnterNative()
	defer t.Release(t.Mark())
	if thrown := t.Try(func() { u.run(t, c) }); thrown != obj.Null { // the class library catches all that it can
		t.Describe(thrown)
		fatal.Error("Unrecoverable uncaught exception encountered in an upcall")
	}
}

func (u *upcall) run(t *rt.Thread, c *call) {
	buffer := layout.AddressOf(&c.return_buffer)
	values := append(make([]obj.Value, 0, 1+len(u.arguments)), u.handle.Value())
	for i, p := range u.arguments {
		bits := uint64(buffer)
		switch p.kind {
		case inInteger, inVector:
			bits = *c.register(p)
		case onStack:
			bits = *layout.Address(c.stack).Plus(int(p.index)).U64()
		}
		values = append(values, jni.Narrow(u.kinds[i], bits))
	}
	result := t.Call(link.HandleTarget(t.VM, u.handle.Oop()), values...)
	if len(u.results) == 1 {
		*c.register(u.results[0]) = uint64(result)
	} else {
		c.eachBuffered(u.results, buffer, func(register, slot *uint64) { *register = *slot })
	}
}
