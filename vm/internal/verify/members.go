package verify

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// A member is a symbolic reference. An invokedynamic has no owner.
type member struct {
	owner            value
	name, descriptor string
	ofInterface      bool
}

func (v *verifier) memberOperand(op cf.Opcode) member {
	i := v.operand(func(tag cf.Tag) bool {
		switch op {
		case cf.OpInvokevirtual:
			return tag == cf.TagMethodref
		case cf.OpInvokespecial, cf.OpInvokestatic:
			return tag == cf.TagMethodref || tag == cf.TagInterfaceMethodref && v.class.Major >= cf.Java8
		case cf.OpInvokeinterface:
			return tag == cf.TagInterfaceMethodref
		case cf.OpInvokedynamic:
			return tag == cf.TagInvokeDynamic
		}
		return tag == cf.TagFieldref
	})
	class, name, descriptor := v.pool.Ref(i)
	m := member{name: name, descriptor: descriptor, ofInterface: v.pool.Tag(i) == cf.TagInterfaceMethodref}
	if op != cf.OpInvokedynamic {
		m.owner = object(v.pool.ClassName(class))
	}
	switch operands := v.code[v.bci+3:]; {
	case op <= cf.OpPutfield && m.owner.isArray():
		v.fail("Expecting reference to class in class %s at constant pool index %d", cf.ExternalName(v.class.Name), i)
	case op <= cf.OpPutfield:
	case name[0] == '<' && (op != cf.OpInvokespecial || name != cf.ConstructorName || cf.ReturnType(descriptor) != "V"):
		v.fail("Illegal call to internal method")
	case op == cf.OpInvokeinterface && (int(operands[0]) != cf.ParameterSlots(descriptor)+1 || operands[1] != 0):
		v.fail("Inconsistent args count operand in invokeinterface")
	case op == cf.OpInvokedynamic && operands[0]|operands[1] != 0:
		v.fail("Third and fourth operand bytes of invokedynamic must be zero")
	}
	return m
}

func (v *verifier) accessField(op cf.Opcode) {
	field := v.memberOperand(op)
	if op == cf.OpPutstatic || op == cf.OpPutfield {
		v.pop(valueOf(field.descriptor))
	}
	if op == cf.OpGetfield || op == cf.OpPutfield {
		receiver := v.popSlot()
		// A constructor may set its own fields before it calls another.
		if receiver == uninitializedThis && op == cf.OpPutfield && v.declares(field) {
			receiver = field.owner
		}
		if !v.assignable(receiver, field.owner) {
			v.fail("%s in %s", badOperand, op)
		}
		v.checkProtected(field, receiver)
	}
	if op == cf.OpGetstatic || op == cf.OpGetfield {
		v.push(valueOf(field.descriptor))
	}
}

func (v *verifier) declares(field member) bool {
	return field.owner.name == v.class.Name && slices.ContainsFunc(v.class.Fields, func(f cf.Field) bool {
		return f.Name == field.name && f.Descriptor == field.descriptor
	})
}

// checkProtected lets a class use a protected member of another package only on
// objects of its own kind.
func (v *verifier) checkProtected(m member, receiver value) {
	self := object(v.class.Name)
	if receiver == self || receiver == null || m.owner == self || m.owner.isArray() {
		return
	}
	for super := v.load(v.class.Name).Super(); super != nil; super = super.Super() {
		if super.Name() != m.owner.name || !super.ProtectedElsewhere(m.name, m.descriptor) {
			continue
		}
		arrayClone := receiver.isArray() && m.name == "clone"
		if !arrayClone && (receiver == anyObject || !v.assignable(receiver, self)) {
			v.fail("Bad access to protected data in %s", cf.Opcode(v.code[v.bci]))
		}
	}
}

func (v *verifier) invoke(op cf.Opcode) {
	method := v.memberOperand(op)
	var buffer [8]string
	for _, parameter := range slices.Backward(slices.AppendSeq(buffer[:0], cf.ParameterTypes(method.descriptor))) {
		v.pop(valueOf(parameter))
	}
	switch {
	case method.name == cf.ConstructorName:
		v.construct(method)
	case op == cf.OpInvokespecial:
		v.checkSpecial(method)
		v.pop(object(v.class.Name))
	case op == cf.OpInvokevirtual:
		v.checkProtected(method, v.pop(method.owner))
	case op == cf.OpInvokeinterface:
		v.pop(method.owner)
	}
	if result := cf.ReturnType(method.descriptor); result != "V" {
		v.push(valueOf(result))
	}
}

func (v *verifier) checkSpecial(method member) {
	owner := method.owner.name
	direct := owner == v.class.Name || owner == v.class.SuperName ||
		slices.ContainsFunc(v.class.Interfaces, func(i cf.Index) bool { return v.pool.ClassName(i) == owner })
	switch {
	case direct:
	case !v.assignable(object(v.class.Name), method.owner):
		v.fail("Bad invokespecial instruction: current class isn't assignable to reference class.")
	case method.ofInterface || v.load(owner).IsInterface():
		v.fail("Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.")
	}
}

func (v *verifier) construct(constructor member) {
	switch created := v.popSlot(); created.tag {
	case tagUninitializedThis:
		if owner := constructor.owner.name; owner != v.class.Name && owner != v.class.SuperName {
			v.fail("Bad <init> method call")
		}
		v.replace(created, object(v.class.Name))
		v.constructing = false
	case tagUninitialized:
		class := cf.Index(v.code[created.site+1])<<8 | cf.Index(v.code[created.site+2])
		if v.pool.Tag(class) != cf.TagClass || v.pool.ClassName(class) != constructor.owner.name {
			v.fail("Call to wrong <init> method")
		}
		v.checkProtected(constructor, constructor.owner)
		v.replace(created, constructor.owner)
	default:
		v.fail("Bad operand type when invoking <init>")
	}
}
