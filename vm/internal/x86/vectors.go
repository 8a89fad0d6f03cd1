package x86

// A VectorOp is an instruction of AVX2: its prefix, its opcode map and its opcode (Intel SDM, volume 2, 2.3).
type VectorOp uint16

const (
	prefix66 VectorOp = 1 << 12
	prefixF3 VectorOp = 2 << 12
	map0F    VectorOp = 1 << 8
	map0F38  VectorOp = 2 << 8
	map0F3A  VectorOp = 3 << 8

	packed   = prefix66 | map0F
	packed38 = prefix66 | map0F38
	packed3A = prefix66 | map0F3A
)

// The instructions on integers. A number is the bytes of a lane.
const (
	VLoad  = prefixF3 | map0F | 0x6f
	VStore = prefixF3 | map0F | 0x7f
	// VStore8 writes the low 8 bytes.
	VStore8 = packed | 0xd6

	VAdd1     = packed | 0xfc
	VAdd2     = packed | 0xfd
	VAdd4     = packed | 0xfe
	VAdd8     = packed | 0xd4
	VSub1     = packed | 0xf8
	VSub2     = packed | 0xf9
	VSub4     = packed | 0xfa
	VSub8     = packed | 0xfb
	VAnd      = packed | 0xdb
	VOr       = packed | 0xeb
	VXor      = packed | 0xef
	VMul4     = packed38 | 0x40
	VMin4     = packed38 | 0x39
	VMax4     = packed38 | 0x3d
	VEqual4   = packed | 0x76
	VGreater4 = packed | 0x66
	VEqual8   = packed38 | 0x29
	VGreater8 = packed38 | 0x37
	// VMulHalves multiplies the low 4 bytes of lanes of 8.
	VMulHalves = packed | 0xf4

	VSpread1 = packed38 | 0x78
	VSpread2 = packed38 | 0x79
	VSpread4 = packed38 | 0x58
	VSpread8 = packed38 | 0x59

	VSigned1To4   = packed38 | 0x21
	VSigned2To4   = packed38 | 0x23
	VSigned4To8   = packed38 | 0x25
	VUnsigned1To4 = packed38 | 0x31
	VUnsigned2To4 = packed38 | 0x33
	VPack4To2     = packed38 | 0x2b
	VPack2To1     = packed | 0x67

	// These are followed by a byte.
	VShuffle4 = packed | 0x70
	VHalf     = packed3A | 0x39
)

// The instructions on floats. With ForDoubles, the first five are those on doubles.
const (
	VAddFloats  = map0F | 0x58
	VSubFloats  = map0F | 0x5c
	VMulFloats  = map0F | 0x59
	VDivFloats  = map0F | 0x5e
	VSqrtFloats = map0F | 0x51
	ForDoubles  = prefix66

	VIntsToFloats    = map0F | 0x5b
	VIntsToDoubles   = prefixF3 | map0F | 0xe6
	VFloatsToDoubles = map0F | 0x5a
	VDoublesToFloats = packed | 0x5a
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
