package bytecode

import (
	"encoding/binary"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

// Original returns a method's code as the class file had it.
func Original(m *oops.Method) (bytes []byte, err error) {
	code, err := restore(m)
	for _, in := range code {
		bytes = append(bytes, in.Bytes...)
	}
	return bytes, err
}

// GetterOf returns the name of the field that a method returns, if that is all that it does, and otherwise "".
func GetterOf(m *oops.Method) (string, error) {
	const aload0, ireturn, areturn, size = 0x2a, 0xac, 0xb0, 5
	if m.CodeSize != size || m.Access.Has(oops.AccStatic) {
		return "", nil
	}
	code, err := Original(m)
	if err != nil || code[0] != aload0 || Op(code[1]) != getfield || code[4] < ireturn || code[4] > areturn {
		return "", err
	}
	return m.Pool.MemberName(int(binary.BigEndian.Uint16(code[2:])))
}

// restore returns a method's instructions as the class file had them. Linking
// has replaced indexes into the constant pool with those of cache entries, in the machine's byte order.
func restore(m *oops.Method) ([]Instruction, error) {
	code, err := Decode(m)
	for i := 0; i < len(code) && err == nil; i++ {
		in := &code[i]
		if in.Bytes = slices.Clone(in.Bytes); in.stored == wide {
			in.Bytes[0] = byte(wide)
			continue
		}
		if in.Bytes[0] = byte(in.Op); m.Pool.Cache != 0 {
			err = in.uncache(m.Pool)
		}
	}
	return code, err
}

func (in *Instruction) uncache(pool *oops.ConstantPool) error {
	operand := in.Bytes[1:]
	var table oops.CacheTable
	switch {
	case in.stored == fastAldc:
		index, err := pool.Uncached(oops.ObjectConstant, int(operand[0]))
		operand[0] = byte(index)
		return err
	case in.Op == invokedynamic:
		// Older VMs store the complement.
		entry := int(int32(binary.LittleEndian.Uint32(operand)))
		index, err := pool.Uncached(oops.IndyEntries, max(entry, ^entry))
		binary.BigEndian.PutUint32(operand, uint32(index)<<16)
		return err
	case in.stored == fastAldcW:
		table = oops.ObjectConstant
	case in.Op >= getstatic && in.Op <= putfield:
		table = oops.FieldEntries
	case in.Op >= invokevirtual && in.Op <= invokeinterface:
		table = oops.MethodEntries
	default:
		return nil
	}
	index, err := pool.Uncached(table, int(binary.LittleEndian.Uint16(operand)))
	binary.BigEndian.PutUint16(operand, uint16(index))
	return err
}
