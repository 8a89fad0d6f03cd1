// Package natives implements the native methods that are the VM's own, and those
// that the class library's C code would only pass on to the VM.
package natives

import (
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// A table holds a class's natives by name, or by name and descriptor.
type table map[string]rt.Native

var registered = map[string]rt.Native{}

func register(className string, natives table) {
	registered[className+".registerNatives"] = nop
	for name, body := range natives {
		registered[className+"."+name] = body
	}
}

// All returns the natives, as rt.Engines takes them.
func All() map[string]rt.Native { return registered }

func nop(*rt.Thread, rt.Args) obj.Value { return obj.Void }

func returning(v obj.Value) rt.Native { return func(*rt.Thread, rt.Args) obj.Value { return v } }
