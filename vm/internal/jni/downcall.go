package jni

// #include "boundary.h"
import "C"

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// Link finds the C function of a native method, in libjava or through its class's loader.
func (c nativeCode) Link(t *rt.Thread, m *meta.Method) rt.Native {
	short := "Java_" + mangle(m.Class.Name) + "_" + mangle(t.VM.NativeName(m))
	parameters := m.Descriptor[1 : len(m.Descriptor)-len(classfile.ReturnType(m.Descriptor))-1]
	for _, symbol := range []string{short, short + "__" + mangle(parameters)} {
		var function uintptr
		if m.Class.Loader == theVM.Boot {
			function = c.libjava.find(symbol)
		}
		if function == 0 {
			function = uintptr(t.CallStatic("java/lang/ClassLoader", "findNative",
				"(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
				m.Class.Loader.Object().Value(), m.Class.Mirror().Value(),
				t.NewString(symbol).Value(), t.NewString(m.Name).Value()).Long())
		}
		if function != 0 {
			return bind(m, function)
		}
	}
	t.Throw(rt.UnsatisfiedLinkError, "'%s'", classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor))
	return nil
}

func mangle(name string) string {
	var symbol strings.Builder
	for _, unit := range classfile.AppendUTF16(nil, name) {
		switch escape := strings.IndexRune("_;[", rune(unit)); {
		case unit == '/':
			symbol.WriteByte('_')
		case escape >= 0:
			fmt.Fprintf(&symbol, "_%d", escape+1)
		case unit >= '0' && unit <= '9', unit|0x20 >= 'a' && unit|0x20 <= 'z':
			symbol.WriteByte(byte(unit))
		default:
			fmt.Fprintf(&symbol, "_0%04x", unit)
		}
	}
	return symbol.String()
}

// bind returns the Native that calls a C function with a method's arguments.
func bind(m *meta.Method, function uintptr) rt.Native {
	const hot = 100
	var calls atomic.Int32
	return func(t *rt.Thread, a rt.Args) obj.Value {
		if calls.Load() <= hot && calls.Add(1) == hot && t.VM.Compiler != nil {
			giveEntry(m, function)
		}
		env := envOf(t)
		var in C.struct_registers
		var stack []C.uint64_t
		integers, floats := append(in.integers[:0], C.uint64_t(layout.AddressOf(env))), in.floats[:0]
		if m.IsStatic() {
			integers = append(integers, C.uint64_t(t.Local(m.Class.Mirror().Oop())))
		}
		for i, kind := range m.Kinds {
			switch word, isReal := C.uint64_t(a.Value(i)), kind == 'F' || kind == 'D'; {
			case isReal && len(floats) < cap(floats):
				floats = floats[:len(floats)+1]
				floats[len(floats)-1] = word
			case !isReal && len(integers) < cap(integers):
				integers = integers[:len(integers)+1]
				integers[len(integers)-1] = word
			default:
				stack = append(stack, word)
			}
		}
		frames := layout.AddressOf(env.frames)
		t.EnterNative()
		out := C.jni_call(C.uintptr_t(function), in, unsafe.SliceData(stack), C.int(len(stack)))
		if !env.critical.holding {
			t.LeaveNative()
		}
		if m.Result == 'F' || m.Result == 'D' {
			return finish(t, m, math.Float64bits(float64(out.real)), frames)
		}
		return finish(t, m, uint64(out.integer), frames)
	}
}

// finish tidies up after a native method, and throws what it left pending.
func finish(t *rt.Thread, m *meta.Method, result uint64, outerFrames layout.Address) obj.Value {
	env := envOf(t)
	env.critical.closeAll(t)
	env.dropFrames(layout.At[localFrame](outerFrames))
	if thrown := t.Pending(); thrown != obj.Null {
		t.SetPending(obj.Null)
		t.ThrowRef(thrown)
	}
	return Narrow(m.Result, result)
}

// giveEntry lets compiled code call the function directly.
func giveEntry(m *meta.Method, function uintptr) {
	if m = m.Latest(); m.Flags.Has(classfile.Synchronized) || !m.IsNative() {
		return
	}
	call := code.Downcall{Method: m.Arena, Function: function, Kinds: m.Kinds, Slots: m.Slots, Result: m.Result}
	if m.IsStatic() {
		call.Class = m.Class.Mirror().Slot()
	}
	if entry := call.Entry(m.String()); entry != 0 {
		m.Arena.CompiledEntry = entry
	}
}

// Narrow drops the bits that C leaves undefined in a value of a type.
func Narrow(kind byte, word uint64) obj.Value {
	switch kind {
	case 'V':
		return obj.Void
	case 'Z':
		return obj.Bool(uint8(word) != 0)
	case 'B':
		return obj.Int(int32(int8(word)))
	case 'C':
		return obj.Int(int32(uint16(word)))
	case 'S':
		return obj.Int(int32(int16(word)))
	case 'I':
		return obj.Int(int32(word))
	case 'F':
		return obj.Value(uint32(word))
	}
	return obj.Value(word)
}
