// Package layout describes everything that lives outside Go's heap: objects,
// class metadata, threads and frames.
//
// A struct here is both the VM's accessor and, through its `vm` tags, the source
// of the gHotSpotVM tables that a debugger reads. A tag holds the exported field
// name and, after a comma, the C++ type where the Go type does not imply it.
package layout

import "unsafe"

// WordSize is the size of an address and of a stack slot.
const WordSize = 8

// An Address points outside Go's heap.
type Address uintptr

// At views the memory at an address as a T.
func At[T any](a Address) *T { return *(**T)(unsafe.Pointer(&a)) }

// AddressOf is the inverse of At.
func AddressOf[T any](p *T) Address { return Address(unsafe.Pointer(p)) }

// SliceAt views the memory at an address as n values.
func SliceAt[T any](a Address, n int) []T { return unsafe.Slice(At[T](a), n) }

// SizeOf returns the size of a T.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// AlignUp rounds up to a multiple of a power of two.
func AlignUp[N ~int | ~int32 | ~uintptr](n, unit N) N { return (n + unit - 1) &^ (unit - 1) }

// Plus adds a signed number of bytes.
func (a Address) Plus(bytes int) Address { return a + Address(bytes) }

// The typed views spell out At, which keeps them within the budget for inlining
// into a function as large as the interpreter's loop. Go takes their results
// for never nil, so an address that may be 0 needs At.

func (a Address) I8() *int8         { return (*int8)(unsafe.Add(nil, a)) }
func (a Address) U8() *uint8        { return (*uint8)(unsafe.Add(nil, a)) }
func (a Address) I16() *int16       { return (*int16)(unsafe.Add(nil, a)) }
func (a Address) U16() *uint16      { return (*uint16)(unsafe.Add(nil, a)) }
func (a Address) I32() *int32       { return (*int32)(unsafe.Add(nil, a)) }
func (a Address) U32() *uint32      { return (*uint32)(unsafe.Add(nil, a)) }
func (a Address) I64() *int64       { return (*int64)(unsafe.Add(nil, a)) }
func (a Address) U64() *uint64      { return (*uint64)(unsafe.Add(nil, a)) }
func (a Address) F32() *float32     { return (*float32)(unsafe.Add(nil, a)) }
func (a Address) F64() *float64     { return (*float64)(unsafe.Add(nil, a)) }
func (a Address) Oop() *Oop         { return (*Oop)(unsafe.Add(nil, a)) }
func (a Address) Pointer() *Address { return (*Address)(unsafe.Add(nil, a)) }
func (a Address) Klass() *Klass     { return (*Klass)(unsafe.Add(nil, a)) }
func (a Address) Method() *Method   { return (*Method)(unsafe.Add(nil, a)) }
func (a Address) Frame() *Frame     { return (*Frame)(unsafe.Add(nil, a)) }

// Instruction views the memory as an instruction of the interpreter.
func (a Address) Instruction() *Instruction { return (*Instruction)(unsafe.Add(nil, a)) }

// Bytes views n bytes.
func (a Address) Bytes(n int) []byte { return unsafe.Slice(a.U8(), n) }
