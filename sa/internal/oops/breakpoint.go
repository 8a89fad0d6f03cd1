package oops

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

// AtBreakpoint returns the opcode that a debugger's breakpoint has replaced.
func (m *Method) AtBreakpoint(bci int) (byte, error) {
	const maxBreakpoints = 1 << 16
	db := m.Pool.u.DB
	holder, err := types.Read[struct {
		First Address `vm:"InstanceKlass::_breakpoints"`
	}](db, m.Holder.Address)
	point := breakpoint{Next: holder.First}
	for i := 0; i < maxBreakpoints && point.Next != 0 && err == nil; i++ {
		point, err = types.Read[breakpoint](db, point.Next)
		if point.BCI == bci && point.Name == m.NameIndex && point.Descriptor == m.DescriptorIndex {
			return point.Opcode, err
		}
	}
	return 0, cmp.Or(err, corrupt("%v has a breakpoint that its class does not list", m))
}

type breakpoint struct {
	_          types.Struct `vm:"BreakpointInfo"`
	Opcode     byte         `vm:"_orig_bytecode"`
	BCI        int          `vm:"_bci"`
	Name       int          `vm:"_name_index"`
	Descriptor int          `vm:"_signature_index"`
	Next       Address      `vm:"_next"`
}
