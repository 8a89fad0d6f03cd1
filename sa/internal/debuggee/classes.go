package debuggee

import (
	"cmp"

	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// This file has the commands about one class.

// A replyForm tells apart two commands that differ only in their generic signatures.
type replyForm bool

const (
	withoutGeneric replyForm = false
	withGeneric    replyForm = true
)

// generic writes the signature at an index of a class's constant pool. At 0 there is none.
func (form replyForm) generic(r *request, t *javaType, index int) {
	if form == withoutGeneric {
		return
	}
	var text string
	if index != 0 {
		pool, err := t.Constants()
		if err == nil {
			text, err = pool.Text(index)
		}
		r.note("a generic signature of "+t.Name, err)
	}
	r.out.Text(text)
}

func (form replyForm) signature(r *request, t *javaType) {
	var attributes oops.ClassAttributes
	if form == withGeneric && t.hasClassFile() {
		attributes, _ = t.Attributes() // one that cannot be read must not cost the list of all classes
	}
	r.out.Text(t.signature)
	form.generic(r, t, attributes.Generic)
}

func (r *request) status(t *javaType)      { r.out.Int(int(t.status)) }
func (r *request) classLoader(t *javaType) { r.out.ID(r.idOf(t.loader)) }
func (r *request) classObject(t *javaType) { r.out.ID(r.idOf(t.mirror)) }

func (r *request) modifiers(t *javaType) {
	const publicFinalAbstract, accSuper = 0x411, 0x20
	switch {
	case t.Klass == nil:
		r.out.Int(publicFinalAbstract)
	case t.IsStored():
		r.out.Int(0)
	default:
		modifiers, err := t.Modifiers()
		access, accessErr := t.Access()
		r.fail(cmp.Or(err, accessErr))
		r.out.Int(int(modifiers | access&accSuper))
	}
}

func (r *request) superclass(t *javaType) {
	if t.Klass == nil || t.Super == nil || t.tag == jdwp.InterfaceTypeTag {
		r.out.ID(0)
		return
	}
	r.out.ID(r.typeOf(t.Super).id)
}

func (r *request) interfaces(t *javaType) {
	var interfaces []*oops.Klass
	if t.hasClassFile() {
		interfaces, r.err = t.Interfaces()
	}
	jdwp.List(r.out, interfaces, func(k *oops.Klass) { r.out.ID(r.typeOf(k).id) })
}

// writePresent writes a text that a class may lack.
func (r *request) writePresent(text string, err error) {
	if r.fail(err); text == "" {
		r.fail(jdwp.AbsentInformation)
	}
	r.out.Text(text)
}

// needsClassFile fails the request unless the type has one.
func (r *request) needsClassFile(t *javaType) (has bool) {
	if !t.hasClassFile() {
		r.fail(jdwp.AbsentInformation)
	}
	return r.err == nil
}

func (r *request) sourceFile(t *javaType) {
	if t.hasMembers() && t.IsStored() {
		r.writePresent(r.recordedSourceFile(t), nil)
	} else if r.needsClassFile(t) {
		r.writePresent(t.SourceFile())
	}
}

func (r *request) sourceDebugExtension(t *javaType) {
	if r.needsClassFile(t) {
		r.writePresent(t.DebugExtension())
	}
}

func (r *request) classFileVersion(t *javaType) {
	if r.needsClassFile(t) {
		attributes, err := t.Attributes()
		r.fail(err)
		r.out.Int(attributes.Major)
		r.out.Int(attributes.Minor)
	}
}

func (r *request) constantPool(t *javaType) {
	if r.needsClassFile(t) {
		count, entries, err := bytecode.Constants(r.Model.Universe, t.Klass)
		r.fail(err)
		r.out.Int(count)
		r.out.Text(string(entries))
	}
}

// memberModifiers adds the bits by which the protocol marks what the compiler made.
func memberModifiers(access oops.AccessFlags) int {
	const synthetic = 0xf0000000
	if access.Has(oops.AccSynthetic) {
		return int(access) | synthetic
	}
	return int(access)
}

// The ID of a field or a method has that of its class, and below it the member's place there.
const memberBits = 16

func (t *javaType) memberID(place int) jdwp.ID { return t.id<<memberBits | jdwp.ID(place) }

func (r *request) readMember() (holder *javaType, place int) {
	id := r.in.ID()
	return r.types.withID(id >> memberBits), int(id & (1<<memberBits - 1))
}

func (form replyForm) fields(r *request, t *javaType) {
	var fields []oops.Field
	if t.hasMembers() {
		fields, r.err = t.Fields()
	}
	var visible []int
	for i, f := range fields {
		if !f.Injected {
			visible = append(visible, i)
		}
	}
	jdwp.List(r.out, visible, func(i int) {
		f := fields[i]
		r.out.ID(t.memberID(i))
		r.out.Text(f.Name)
		r.out.Text(cmp.Or(f.Descriptor, descriptorOf(f.Type)))
		form.generic(r, t, f.Indexes.Generic)
		r.out.Int(memberModifiers(f.Access & bytecode.FieldFlags))
	})
}

// descriptorOf is for a heap dump, which says of a reference only that it is one.
func descriptorOf(t oops.BasicType) string {
	if t == oops.Reference {
		return "Ljava/lang/Object;"
	}
	return string(rune(t))
}

func (r *request) readField() (holder *javaType, field oops.Field) {
	holder, place := r.readMember()
	var fields []oops.Field
	if holder != nil && holder.hasMembers() {
		fields, _ = holder.Fields() // then the client has not had them either
	}
	if place >= len(fields) || fields[place].Injected {
		r.fail(jdwp.InvalidField)
		return nil, oops.Field{}
	}
	return holder, fields[place]
}
