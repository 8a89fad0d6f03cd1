package debugger

import (
	"encoding/binary"
	"slices"
)

// operands has the forms of those that follow each call frame instruction (DWARF 5, 6.4.2): a count of
// bytes, n for a LEB128 number, and b for a block with its length before it.
var operands = map[byte]string{
	0x01: "8", 0x02: "1", 0x03: "2", 0x04: "4", 0x05: "nn", 0x06: "n", 0x07: "n", 0x08: "n", 0x09: "nn",
	0x0c: "nn", 0x0d: "n", 0x0e: "n", 0x0f: "b", 0x10: "nb", 0x11: "nn", 0x12: "nn", 0x13: "n",
	0x14: "nn", 0x15: "nn", 0x16: "nb", 0x2e: "n",
}

// withoutSigning blanks DW_CFA_AARCH64_negate_ra_state, which Delve does not know. A signature is always removed.
func withoutSigning(program []byte) []byte {
	const nop, negateState, offsetGroup = 0, 0x2d, 2
	program = slices.Clone(program)
	for at := 0; at < len(program); {
		op, forms := program[at], operands[program[at]]
		if op>>6 == offsetGroup {
			forms = "n"
		}
		if op == negateState {
			program[at] = nop
		}
		at++
		for _, form := range forms {
			number, size := binary.Uvarint(program[min(at, len(program)):])
			switch form {
			case 'n':
				at += max(size, 1)
			case 'b':
				at += max(size, 1) + int(min(number, uint64(len(program))))
			default:
				at += int(form - '0')
			}
		}
	}
	return program
}
