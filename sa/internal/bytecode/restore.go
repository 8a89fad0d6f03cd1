package bytecode

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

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

// A Line is an instruction of a listing.
type Line struct {
	BCI int
	Op  string
	// Operands are as javap has them, and Constant is what one of them refers to.
	Operands, Constant string
}

// A Lister lists the methods of a class.
type Lister struct{ pools map[oops.Address]*pool }

// List returns a method's instructions as the class file had them.
func (l *Lister) List(m *oops.Method) ([]Line, error) {
	code, err := restore(m)
	if err != nil {
		return nil, err
	}
	p := l.pools[m.Pool.Address]
	if p == nil {
		if p, err = readPool(m.Universe(), m.Pool); err != nil {
			return nil, err
		}
		l.pools = map[oops.Address]*pool{m.Pool.Address: p}
	}
	lines := make([]Line, len(code))
	for i, in := range code {
		lines[i] = Line{BCI: in.BCI, Op: in.Op.String()}
		var index int
		if lines[i].Operands, index = in.operands(); index != 0 {
			lines[i].Constant = p.describe(index)
		}
	}
	return lines, nil
}

var arrayTypes = map[byte]string{4: "boolean", 5: "char", 6: "float", 7: "double", 8: "byte", 9: "short", 10: "int", 11: "long"}

// operands also returns the index of the constant that the instruction names, or 0.
func (in Instruction) operands() (string, int) {
	b := in.Bytes
	short := func(at int) int { return int(binary.BigEndian.Uint16(b[at:])) }
	switch op := in.Op; {
	case len(b) == 1:
		return "", 0
	case op == iinc && in.stored == wide:
		return fmt.Sprintf("%d, %d", in.slot(), int16(short(4))), 0
	case op == iinc:
		return fmt.Sprintf("%d, %d", in.slot(), int8(b[2])), 0
	case in.stored == wide, op >= iload && op <= astore, op == ret:
		return fmt.Sprint(in.slot()), 0
	case op == tableswitch, op == lookupswitch:
		return in.cases(), 0
	case op.branches():
		return fmt.Sprint(in.Targets[0]), 0
	case op == bipush:
		return fmt.Sprint(int8(b[1])), 0
	case op == sipush:
		return fmt.Sprint(int16(short(1))), 0
	case op == newarray:
		return arrayTypes[b[1]], 0
	case op == ldc:
		return fmt.Sprint("#", b[1]), int(b[1])
	case len(b) > 3:
		return fmt.Sprintf("#%d, %d", short(1), b[3]), short(1)
	}
	return fmt.Sprint("#", short(1)), short(1)
}

func (in Instruction) cases() string {
	table := in.Bytes[(in.BCI+4)&^3-in.BCI:]
	number := func(at int) int { return int(int32(binary.BigEndian.Uint32(table[at:]))) }
	var cases []string
	for i, target := range in.Targets[1:] {
		value := number(4) + i
		if in.Op == lookupswitch {
			value = number(8 + 8*i)
		}
		cases = append(cases, fmt.Sprintf("%d: %d", value, target))
	}
	return "{" + strings.Join(append(cases, fmt.Sprint("default: ", in.Targets[0])), ", ") + "}"
}
