package debugger

import (
	"encoding/binary"

	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/arch/amd64"
)

// A CPU is a thread's general registers, on any architecture.
type CPU arch.Registers

func (c *CPU) registers() *arch.Registers { return (*arch.Registers)(c) }

// Architecture is as GOARCH has it.
func (c *CPU) Architecture() string { return c.registers().Arch().Name }

// PC is the address of the next instruction.
func (c *CPU) PC() Address { return Address(c.registers().PC()) }

// SP is the stack pointer.
func (c *CPU) SP() Address { return Address(c.registers().SP()) }

// ThreadPointer leads to the thread's own variables. It is 0 where it is not known.
func (c *CPU) ThreadPointer() Address {
	return Address(c.registers().Get(c.registers().Arch().ThreadPointer))
}

// Named yields each register with its name, the program counter and the stack pointer first. It yields none for nil.
func (c *CPU) Named(yield func(string, Address) bool) {
	if c == nil {
		return
	}
	for _, register := range c.registers().Arch().Named {
		if !yield(register.Name, Address(c.registers().Get(register.Index))) {
			return
		}
	}
}

// CPU returns nil for a thread that could not be stopped, and for no thread.
func (t *Thread) CPU() *CPU {
	switch {
	case t == nil:
		return nil
	case t.Registers != nil:
		return t.Registers.cpu()
	}
	return t.cpu
}

// setCPU keeps the registers of x86-64 where programs written before CPU look for them.
func (t *Thread) setCPU(c *CPU) {
	if t.Registers = c.asAMD64(); t.Registers == nil {
		t.cpu = c
	}
}

func (r *Registers) cpu() *CPU { return (*CPU)(amd64.Arch.FromStatus(encode(r))) }

// asAMD64 returns nil for any other architecture.
func (c *CPU) asAMD64() *Registers {
	if c == nil || c.registers().Arch() != amd64.Arch {
		return nil
	}
	r := &Registers{}
	_, _ = binary.Decode(c.registers().Status(), binary.LittleEndian, r) // the two have one layout
	return r
}
