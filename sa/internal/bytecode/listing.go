package bytecode

import (
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// A Line is an instruction of a listing.
type Line struct {
	BCI int
	Op  string
	// Operands are as javap has them, and Constant is what one of them refers to.
	Operands, Constant string
}

// A Lister lists the methods of a class.
type Lister struct {
	// pool is that of the last method listed, and address is where the VM has it.
	pool    *pool
	address oops.Address
}

// List returns a method's instructions as the class file had them.
func (l *Lister) List(m *oops.Method) ([]Line, error) {
	code, err := restore(m)
	if err != nil {
		return nil, err
	}
	if l.pool == nil || l.address != m.Pool.Address {
		if l.pool, err = readPool(m.Universe(), m.Pool); err != nil {
			return nil, err
		}
		l.address = m.Pool.Address
	}
	lines := make([]Line, len(code))
	for i, in := range code {
		lines[i] = Line{BCI: in.BCI, Op: in.Op.String()}
		var index int
		if lines[i].Operands, index = in.operands(); index != 0 {
			lines[i].Constant = l.pool.describe(index)
		}
	}
	return lines, nil
}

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
		return oops.TypeWithCode(b[1]).String(), 0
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
