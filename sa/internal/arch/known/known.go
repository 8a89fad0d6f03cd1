// Package known lists the architectures.
package known

import (
	"debug/elf"
	"runtime"

	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/arch/amd64"
	"example.com/jvmsa/sa/internal/arch/arm64"
)

var all = []*arch.Arch{amd64.Arch, arm64.Arch}

// For returns nil for a machine that is not among them.
func For(machine elf.Machine) *arch.Arch {
	for _, a := range all {
		if a.Machine == machine {
			return a
		}
	}
	return nil
}

// Host returns that of this program, and so of any process that it can attach to. It is nil if that is not among them.
func Host() *arch.Arch {
	for _, a := range all {
		if a.Name == runtime.GOARCH {
			return a
		}
	}
	return nil
}
