// Package foreign is the VM's side of java.lang.foreign: calls to C functions, and from them.
//
// The class library knows the calling convention. It takes structs apart, and tells the VM
// for each primitive argument and result which register or stack slot it is in.
package foreign

// #include "calls.h"
import "C"

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// AddNatives adds the methods of package jdk.internal.foreign.abi.
func AddNatives(all rt.NativeTable) {
	const abi = "jdk/internal/foreign/abi/"
	all.Add("jdk/internal/vm/ForeignLinkerSupport", rt.NativeTable{"isSupported0": rt.Returning(obj.Bool(true))})
	all.Add(abi+"NativeEntryPoint", rt.NativeTable{"makeDowncallStub": makeDowncall, "freeDowncallStub0": freeDowncall})
	all.Add(abi+"UpcallLinker", rt.NativeTable{"makeUpcallStub": makeUpcall})
	all.Add(abi+"UpcallStubs", rt.NativeTable{"freeUpcallStub0": freeUpcall})
	all.Add("java/lang/invoke/MethodHandle", rt.NativeTable{"linkToNative": callDown})
}

// A place is a VMStorage.
type place struct {
	kind  placeKind
	index int32 // of a register or a role, or an offset in bytes on the stack
}

type placeKind int32

// The kinds are those of X86_64Architecture.StorageType.
const (
	inInteger placeKind = 0
	inVector  placeKind = 1
	onStack   placeKind = 3
	inRole    placeKind = 4
	// isOffset stands for a null VMStorage: the argument is an offset into the object before it.
	isOffset placeKind = -1
)

// The roles are the constants of StubLocations.
const (
	targetAddress = iota
	returnBuffer
	capturedState
	roleCount
)

func placesOf(t *rt.Thread, storages obj.Ref) []place {
	places := make([]place, storages.Len())
	for i := range places {
		if storage := t.Element(storages, i); storage == obj.Null {
			places[i].kind = isOffset
		} else {
			places[i] = place{placeKind(t.Get(storage, "type").Int()), t.Get(storage, "indexOrOffset").Int()}
		}
	}
	return places
}

type call C.struct_call

func (c *call) register(p place) *uint64 {
	if p.kind == inVector {
		return (*uint64)(&c.vectors[p.index])
	}
	return (*uint64)(&c.integers[p.index])
}

// eachBuffered passes the registers of a result that has two, with their slots in the return buffer.
func (c *call) eachBuffered(results []place, buffer layout.Address, visit func(register, slot *uint64)) {
	const vectorSize = 16
	for _, p := range results {
		visit(c.register(p), buffer.U64())
		if p.kind == inVector {
			buffer += vectorSize
		} else {
			buffer += layout.WordSize
		}
	}
}
