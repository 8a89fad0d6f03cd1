package x86

// A VectorOp is an instruction of AVX2: its prefix, its opcode map and its opcode (Intel SDM, volume 2, 2.3).
type VectorOp uint16

const (
	prefix66, prefixF3         VectorOp = 1 << 12, 2 << 12
	map0F, map0F38, map0F3A    VectorOp = 1 << 8, 2 << 8, 3 << 8
	packed, packed38, packed3A          = prefix66 | map0F, prefix66 | map0F38, prefix66 | map0F3A
)

// The instructions on integers. A number is the bytes of a lane.
const (
	VLoad  = prefixF3 | map0F | 0x6f
	VStore = prefixF3 | map0F | 0x7f
	// VStore8 writes the low 8 bytes.
	VStore8 = packed | 0xd6

	VAdd1, VAdd2, VAdd4, VAdd8 = packed | 0xfc, packed | 0xfd, packed | 0xfe, packed | 0xd4
	VSub1, VSub2, VSub4, VSub8 = packed | 0xf8, packed | 0xf9, packed | 0xfa, packed | 0xfb
	VAnd, VOr, VXor            = packed | 0xdb, packed | 0xeb, packed | 0xef
	VMul4, VMin4, VMax4        = packed38 | 0x40, packed38 | 0x39, packed38 | 0x3d
	VEqual4, VGreater4         = packed | 0x76, packed | 0x66

	VSpread1, VSpread2, VSpread4, VSpread8 = packed38 | 0x78, packed38 | 0x79, packed38 | 0x58, packed38 | 0x59

	VSigned1To4, VSigned2To4, VSigned4To8 = packed38 | 0x21, packed38 | 0x23, packed38 | 0x25
	VUnsigned1To4, VUnsigned2To4          = packed38 | 0x31, packed38 | 0x33
	VPack4To2, VPack2To1                  = packed38 | 0x2b, packed | 0x67

	// These are followed by a byte.
	VShuffle4, VHalf = packed | 0x70, packed3A | 0x39
)

// The instructions on floats. With ForDoubles, the first five are those on doubles.
const (
	VAddFloats, VSubFloats, VMulFloats = map0F | 0x58, map0F | 0x5c, map0F | 0x59
	VDivFloats, VSqrtFloats            = map0F | 0x5e, map0F | 0x51
	ForDoubles                         = prefix66

	VIntsToFloats, VIntsToDoubles      = map0F | 0x5b, prefixF3 | map0F | 0xe6
	VFloatsToDoubles, VDoublesToFloats = map0F | 0x5a, packed | 0x5a
)

// The sizes of vectors.
const (
	HalfVector  Size = 16
	WholeVector Size = 32
)

// Vector computes reg = left op rm. An instruction with one source has NoReg for left.
func (a *Assembler) Vector(op VectorOp, size Size, reg, left Reg, rm Operand) {
	if left == NoReg {
		left = 0
	}
	a.Bytes(vexPrefix, ^extensionBits(reg, rm)<<5|byte(op>>8&3), ^byte(left)&15<<3|byte(size/WholeVector)<<2|byte(op>>12))
	a.Bytes(byte(op))
	a.modRM(reg, rm)
}

// ShiftVector shifts lanes of 4 or 8 bytes. Those of 8 have no signed shift to the right.
func (a *Assembler) ShiftVector(op Shift, size, lane Size, to, from Reg, count byte) {
	extension := [...]Reg{Left: 6, RightUnsigned: 2, Right: 4}[op]
	a.Vector(packed|0x72+VectorOp(lane/Qword), size, extension, to, R(from))
	a.Bytes(count)
}

// Blend takes each byte from ifSet where the mask has it set, and else from ifClear.
func (a *Assembler) Blend(size Size, to, mask, ifSet, ifClear Reg) {
	a.Vector(packed3A|0x4c, size, to, ifClear, R(ifSet))
	a.Bytes(byte(mask) << 4)
}

var endVectors = []byte{0xc5, 0xf8, 0x77}

// EndVectors clears the upper half of each register. Until then, the older instructions on them are slow.
func (a *Assembler) EndVectors() { a.Bytes(endVectors...) }
