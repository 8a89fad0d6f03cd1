package verify

import (
	"math"
	"strings"

	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
)

// execute checks the instruction at v.bci, and applies it to the frame.
func (v *verifier) execute() {
	op := cf.Opcode(v.code[v.bci])
	if access, kind, slot := bytecode.LocalAccess(v.code, v.bci); access != bytecode.NoAccess {
		v.accessLocal(access, kind, slot)
		return
	}
	if shuffle, ok := bytecode.ShuffleOf(op); ok {
		v.shuffle(op, shuffle)
		return
	}
	switch {
	case op >= cf.OpLdc && op <= cf.OpLdc2W:
		v.push(valueOf(v.constantType()))
	case op >= cf.OpIaload && op <= cf.OpSaload:
		v.pop(integer)
		v.push(v.popArray(int(op - cf.OpIaload)))
	case op >= cf.OpIastore && op <= cf.OpSastore:
		if effect, _ := bytecode.FixedEffect(op); op == cf.OpAastore {
			v.pop(anyObject)
		} else {
			v.popKind(effect.Operands[2])
		}
		v.pop(integer)
		v.popArray(int(op - cf.OpIastore))
	case op >= cf.OpIreturn && op <= cf.OpReturn:
		v.checkReturn(op)
	case op >= cf.OpGetstatic && op <= cf.OpPutfield:
		v.accessField(op)
	case op >= cf.OpInvokevirtual && op <= cf.OpInvokedynamic:
		v.invoke(op)
	default:
		v.executeOther(op)
	}
}

func (v *verifier) executeOther(op cf.Opcode) {
	switch op {
	case cf.OpAconstNull:
		v.push(null)
	case cf.OpNew:
		v.classOperand()
		created := value{tag: tagUninitialized, site: uint16(v.bci)}
		v.replace(created, top) // an object from an earlier turn of a loop is another object
		v.push(created)
	case cf.OpNewarray, cf.OpAnewarray, cf.OpMultianewarray:
		array, dimensions := v.newArrayOperands()
		for range dimensions {
			v.pop(integer)
		}
		v.push(array)
	case cf.OpArraylength:
		if array := v.popSlot(); array != null && !array.isArray() {
			v.fail(badOperand + " in arraylength")
		}
		v.push(integer)
	case cf.OpAthrow:
		v.pop(throwable)
	case cf.OpCheckcast:
		v.pop(anyObject)
		v.push(v.classOperand())
	case cf.OpInstanceof:
		v.classOperand()
		v.pop(anyObject)
		v.push(integer)
	default:
		effect, ok := bytecode.FixedEffect(op)
		if !ok {
			v.fail("Bad instruction")
		}
		for i := range effect.Operands {
			v.popKind(effect.Operands[len(effect.Operands)-1-i])
		}
		if effect.Result != bytecode.Void {
			v.push(primitive(effect.Result))
		}
		v.checkJumps()
	}
}

// checkOperands applies the checks that hold for unreachable code too.
func (v *verifier) checkOperands() {
	if access, kind, slot := bytecode.LocalAccess(v.code, v.bci); access != bytecode.NoAccess &&
		slot+kind.Slots() > int(v.method.Code.MaxLocals) {
		v.fail("Illegal local variable number")
	}
	switch op := cf.Opcode(v.code[v.bci]); {
	case op >= cf.OpLdc && op <= cf.OpLdc2W:
		v.constantType()
	case op >= cf.OpGetstatic && op <= cf.OpInvokedynamic:
		v.memberOperand(op)
	case op == cf.OpNew, op == cf.OpCheckcast, op == cf.OpInstanceof:
		v.classOperand()
	case op == cf.OpNewarray, op == cf.OpAnewarray, op == cf.OpMultianewarray:
		v.newArrayOperands()
	default:
		v.checkJumps()
	}
}

func (v *verifier) checkJumps() {
	for target := range cf.Targets(v.code, v.bci) {
		if !v.isInstruction(target) {
			v.fail("Illegal target of jump or branch")
		}
	}
	if v.code[v.bci] != cf.OpLookupswitch {
		return
	}
	previous := math.MinInt
	for key := range cf.SwitchCases(v.code, v.bci) {
		if key <= previous {
			v.fail("Bad lookupswitch instruction")
		}
		previous = key
	}
}

func (v *verifier) operand(allowed func(cf.Tag) bool) cf.Index {
	i := bytecode.PoolIndex(v.code, v.bci)
	if !allowed(v.pool.Tag(i)) {
		v.fail("Illegal type at constant pool entry %d in class %s", i, cf.ExternalName(v.class.Name))
	}
	return i
}

func (v *verifier) constantType() string {
	i := v.operand(func(tag cf.Tag) bool { return tag.Loadable() && (tag != cf.TagClass || v.class.Major >= cf.Java5) })
	descriptor := bytecode.ConstantType(v.pool, i)
	if (cf.Slots(descriptor) == 2) != (v.code[v.bci] == cf.OpLdc2W) {
		v.fail("Invalid type in ldc")
	}
	return descriptor
}

func (v *verifier) classOperand() value {
	class := object(v.pool.ClassName(v.operand(func(tag cf.Tag) bool { return tag == cf.TagClass })))
	if v.code[v.bci] == cf.OpNew && class.isArray() {
		v.fail("Illegal new instruction")
	}
	return class
}

func (v *verifier) newArrayOperands() (array value, dimensions int) {
	switch dimensions = 1; v.code[v.bci] {
	case cf.OpNewarray:
		element := v.code[v.bci+1]
		if element < cf.ArrayOfBoolean || element > cf.ArrayOfLong {
			v.fail("Bad array type passed to newarray")
		}
		array = object("[Z[C[F[D[B[S[I[J"[2*(element-cf.ArrayOfBoolean):][:2])
	case cf.OpAnewarray:
		array = v.classOperand().array()
	default:
		array, dimensions = v.classOperand(), int(v.code[v.bci+3])
	}
	if rank := len(array.name) - len(strings.TrimLeft(array.name, "[")); dimensions == 0 || dimensions > rank ||
		rank > cf.MaxDimensions {
		v.fail("Illegal number of array dimensions")
	}
	return array, dimensions
}

// arrayElements has the first letters of the element types that each of the
// array instructions accepts.
var arrayElements = [...]string{"I", "J", "F", "D", "L[", "BZ", "C", "S"}

// popArray returns the element type of the array.
func (v *verifier) popArray(family int) value {
	switch array, accepted := v.popSlot(), arrayElements[family]; {
	case array == null && accepted[0] == 'L':
		return null
	case array == null:
		return valueOf(accepted)
	case !array.isArray() || strings.IndexByte(accepted, array.name[1]) < 0:
		v.fail("%s in %s", badOperand, cf.Opcode(v.code[v.bci]))
		return top
	default:
		return array.element()
	}
}

func (v *verifier) checkReturn(op cf.Opcode) {
	declared := cf.ReturnType(v.method.Descriptor)
	effect, _ := bytecode.FixedEffect(op)
	switch {
	case op == cf.OpReturn && declared != "V":
		v.fail("Method expects a return value")
	case op == cf.OpReturn && v.constructing:
		v.fail("Constructor must call super() or this() before return")
	case op == cf.OpReturn:
	case declared == "V":
		v.fail("Method does not expect a return value")
	case !v.assignable(v.popKind(effect.Operands[0]), valueOf(declared)):
		v.fail("Bad return type")
	}
}
