// Package natives implements the native methods that are the VM's own, and those
// that the class library's C code would only pass on to the VM.
package natives

import (
	"example.com/jvmsa/vm/internal/foreign"
	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/management"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/perfdata"
	"example.com/jvmsa/vm/internal/rt"
)

type table = rt.NativeTable

var (
	registered = make(table, 1024)
	register   = registered.Add
	returning  = rt.Returning
	nop        = returning(obj.Void)
)

// All returns the natives of this package, and of those that have a whole API to themselves.
func All() rt.NativeTable {
	for _, add := range []func(table){management.AddNatives, perfdata.AddNatives, instrument.AddNatives, foreign.AddNatives} {
		add(registered)
	}
	return registered
}
