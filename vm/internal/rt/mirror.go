package rt

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// newMirror makes the java.lang.Class of a class, with its static fields.
func (t *Thread) newMirror(c *meta.Class, protectionDomain, classData obj.Ref) {
	known, shared := &t.VM.Known, layout.Shared
	words, references := shared.MirrorStaticsOffset/layout.WordSize, int32(0)
	if c.File != nil {
		c.LayOutStatics()
		words, references = words+c.Klass.Instance().StaticWords, int32(c.Klass.Instance().StaticReferences)
	}
	o := t.Allocate(known.Class.Klass, int(words)*layout.WordSize)
	*o.Field(shared.MirrorSizeOffset).I32(), *o.Field(shared.MirrorStaticCountOffset).I32() = words, references
	c.SetMirror(t.Local(o))
	set := func(name string, v obj.Value) { known.Class.Field(name).Set(c.Mirror(), v) }
	set("classLoader", c.Loader.Object().Value())
	set("modifiers", obj.Value(c.Modifiers()))
	set("primitive", obj.Bool(c.Primitive != 0))
	set("protectionDomain", protectionDomain.Value())
	set("classData", classData.Value())
	if c.IsArray() {
		set("componentType", c.Component.Mirror().Value())
	}
	t.VM.Modules.Assign(t, c)
}

// ArrayOf returns the type of arrays of a class.
func (t *Thread) ArrayOf(component *meta.Class) *meta.Class {
	if array := component.ArrayClass.Load(); array != nil {
		return array
	}
	defer t.Release(t.Mark())
	known := &t.VM.Known
	c := meta.NewArrayClass(component, known, t.ArrayOf)
	t.newMirror(c, obj.Null, obj.Null)
	if !component.ArrayClass.CompareAndSwap(nil, c) {
		return component.ArrayClass.Load()
	}
	*component.Mirror().Oop().Field(layout.Shared.MirrorArrayKlassOffset).Pointer() = c.Klass.Address()
	if component.IsArray() {
		component.Klass.Array().Higher = c.Klass
	} else if component.Klass != nil {
		component.Klass.Instance().ArrayKlass = c.Klass
	}
	t.VM.adopt(c)
	return c
}
