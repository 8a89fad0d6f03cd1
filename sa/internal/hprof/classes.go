package hprof

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

// constantsField is the made-up static field that HotSpot's own dumps hang a class's resolved constants on.
const constantsField = "<resolved_references>"

type class struct {
	klass  *oops.Klass
	mirror id
	// statics and declared are the class's own, and all has the instance fields of its superclasses after them.
	statics, declared, all []oops.Field
	// size is that of an instance's values in the dump.
	size int
}

func (w *writer) classOf(k *oops.Klass) *class {
	if k == nil || k.Index >= len(w.classes) {
		return nil
	}
	return w.classes[k.Index]
}

func (w *writer) declareClasses() {
	loaded, err := w.Model.Loaded()
	w.gap("classes", err)
	w.text(constantsField)
	for _, k := range loaded {
		w.gap("classes", w.declare(k))
	}
}

func (w *writer) declare(k *oops.Klass) error {
	if k == nil || w.classOf(k) != nil {
		return nil
	}
	name, nameErr := k.NameBytes()
	mirror, mirrorErr := k.Mirror()
	fields, fieldsErr := k.Fields()
	if err := cmp.Or(w.declare(k.Super), nameErr, mirrorErr, fieldsErr); err != nil {
		return err
	}
	c := &class{klass: k, mirror: mirror.Address}
	for _, field := range fields {
		switch w.text(field.Name); {
		case field.Injected:
		case field.Static():
			c.statics = append(c.statics, field)
		default:
			c.declared = append(c.declared, field)
			c.size += w.width(field.Type)
		}
	}
	if c.all = c.declared; k.Super != nil {
		c.all, c.size = slices.Concat(c.declared, w.classOf(k.Super).all), c.size+w.classOf(k.Super).size
	}
	w.classes = append(w.classes, make([]*class, max(0, k.Index+1-len(w.classes)))...)
	w.classes[k.Index], w.serials[k.Name] = c, k.Index
	w.record(tagLoadClass, buffer{}.u4(k.Index).id(c.mirror).u4(noTrace).id(w.text(string(name))))
	return nil
}

// width is the size of a value in the dump.
func (w *writer) width(t oops.BasicType) int {
	if t == oops.Reference {
		return idSize
	}
	return w.Model.SizeOf(t)
}

func (w *writer) dumpClasses() {
	for _, c := range w.classes {
		if c != nil {
			w.dumpClass(c)
			_ = w.flushIfOver(segmentSize) // the error sticks
		}
	}
}

func (w *writer) dumpClass(c *class) {
	k := c.klass
	var super id
	if k.Super != nil {
		super = w.classOf(k.Super).mirror
	}
	loader, err := k.Loader()
	w.gap("classes", err)
	w.sticky[c.mirror] = loader.IsNull()
	mirror, _ := k.Mirror() // read when it was declared
	// Older VMs have one of these or both as injected fields, and a null serves for any that is missing.
	signers, _ := mirror.Get("signers").Object()
	domain, err := mirror.Get("protectionDomain").Object()
	if err != nil {
		domain, _ = mirror.Get("protection_domain").Object()
	}
	var constants oops.Object
	if !k.IsArray() {
		constants, err = k.ResolvedConstants()
		w.gap("classes", err)
	}
	const reserved, noConstantPool = 0, 0
	b := w.segment.tag(tagClass).id(c.mirror).u4(noTrace).id(super).id(loader.Address).id(signers.Address).id(domain.Address).
		id(reserved).id(reserved).u4(c.size).u2(noConstantPool)
	if constants.IsNull() {
		b = b.u2(len(c.statics))
	} else {
		b = append(b.u2(len(c.statics)+1).id(w.text(constantsField)), typeCodes[oops.Reference]).id(constants.Address)
	}
	for _, field := range c.statics {
		data, err := w.Model.Memory.Bytes(c.mirror.Plus(field.Offset), w.Model.SizeOf(field.Type))
		if w.gap("static fields", err); err != nil {
			data = make([]byte, idSize)
		}
		b = w.value(append(b.id(w.text(field.Name)), typeCodes[field.Type]), field.Type, data)
	}
	b = b.u2(len(c.declared))
	for _, field := range c.declared {
		b = append(b.id(w.text(field.Name)), typeCodes[field.Type])
	}
	w.segment = b
}
