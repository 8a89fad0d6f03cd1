// Package bytecode reads the code of methods, and undoes the VM's rewriting of it.
package bytecode

import (
	"strings"
)

// An Op is an opcode of the Java Virtual Machine.
type Op byte

// The opcodes that are told apart, or that bound a group.
const (
	bipush          Op = 16
	sipush          Op = 17
	ldc             Op = 18
	ldcW            Op = 19
	ldc2W           Op = 20
	iload           Op = 21
	aload           Op = 25
	iload0          Op = 26
	aload0          Op = 42
	aload3          Op = 45
	istore          Op = 54
	astore          Op = 58
	istore0         Op = 59
	astore3         Op = 78
	sastore         Op = 86
	iinc            Op = 132
	ifeq            Op = 153
	goTo            Op = 167
	jsr             Op = 168
	ret             Op = 169
	tableswitch     Op = 170
	lookupswitch    Op = 171
	ireturn         Op = 172
	voidReturn      Op = 177
	getstatic       Op = 178
	getfield        Op = 180
	putfield        Op = 181
	invokevirtual   Op = 182
	invokespecial   Op = 183
	invokestatic    Op = 184
	invokeinterface Op = 185
	invokedynamic   Op = 186
	newObject       Op = 187
	newarray        Op = 188
	anewarray       Op = 189
	athrow          Op = 191
	checkcast       Op = 192
	instanceof      Op = 193
	wide            Op = 196
	multianewarray  Op = 197
	ifnull          Op = 198
	ifnonnull       Op = 199
	gotoW           Op = 200
	jsrW            Op = 201
	breakpoint      Op = 202
)

var mnemonics = strings.Fields(`
	nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1
	fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload
	iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3
	dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2 aload_3
	iaload laload faload daload aaload baload caload saload istore lstore fstore dstore astore
	istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 fstore_3
	dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3
	iastore lastore fastore dastore aastore bastore castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap
	iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem
	ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr iand land ior lor ixor lxor iinc
	i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg
	ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne
	goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return
	getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface invokedynamic
	new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit
	wide multianewarray ifnull ifnonnull goto_w jsr_w breakpoint`)

func (op Op) String() string { return mnemonics[op] }

// quickened has what each of HotSpot's own opcodes stands for. They follow
// breakpoint, in an order that is not exported and has not changed from 8 to 27.
var quickened = []Op{
	getfield, getfield, getfield, getfield, getfield, getfield, getfield, getfield,
	putfield, putfield, putfield, putfield, putfield, putfield, putfield, putfield, putfield,
	aload0, aload0, aload0, aload0,
	iload, iload, iload,
	invokevirtual, lookupswitch, lookupswitch,
	ldc, ldcW, voidReturn, invokevirtual,
	getfield, putfield, aload0, iload,
}

// storedOp reads an opcode as the VMs without value classes number it. The others have
// one more for a flat field, after those that get a reference, and again after those that put one.
func storedOp(b byte, valueClasses bool) Op {
	const getFlat, putFlat = 204, 213
	switch {
	case !valueClasses || b < getFlat:
		return Op(b)
	case b < putFlat:
		return Op(b - 1)
	}
	return Op(b - 2)
}

// The quickened opcodes that do not mean quite the same as the one they stand for.
const (
	fastAldc     Op = 230
	fastAldcW    Op = 231
	invokehandle Op = 233
)

// length returns the size of an instruction whose size is fixed.
func (op Op) length() int {
	switch {
	case op == bipush, op == ldc, op >= iload && op <= aload, op >= istore && op <= astore, op == ret, op == newarray:
		return 2
	case op == sipush, op == ldcW, op == ldc2W, op == iinc, op.branches() && op < gotoW, op >= getstatic && op <= invokestatic,
		op == newObject, op == anewarray, op == checkcast, op == instanceof:
		return 3
	case op == multianewarray:
		return 4
	case op == invokeinterface, op == invokedynamic, op == gotoW, op == jsrW:
		return 5
	}
	return 1
}

func (op Op) branches() bool { return op >= ifeq && op <= jsr || op >= ifnull && op <= jsrW }

func (op Op) callsSubroutine() bool { return op == jsr || op == jsrW }

func (op Op) fallsThrough() bool {
	return op != goTo && op != gotoW && op != athrow && (op < ret || op > voidReturn)
}
