package oops

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/arch/known"
	"example.com/jvmsa/sa/types"
)

// ArchOf returns the architecture that a VM was built for.
func ArchOf(db *types.Database) (*arch.Arch, error) {
	machine := db.Module().Machine
	if a := known.For(machine); a != nil {
		return a, nil
	}
	return nil, debugger.Errorf(debugger.Unsupported, "this JVM is for an architecture that sa does not know (%v)", machine)
}
