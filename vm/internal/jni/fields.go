package jni

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

// A fieldID of an instance field is its offset, which is all that the fast path
// needs. That of a static field has its Klass in the high half and its slot in
// the low one.
type fieldID uint64

const (
	staticField   = 1
	instanceField = 2
	fieldTagBits  = 2
)

func idOf(f *meta.Field) fieldID {
	if f.IsStatic() {
		return fieldID(f.Class.Klass.Address())<<32 | fieldID(f.Slot)<<fieldTagBits | staticField
	}
	return fieldID(f.Offset)<<fieldTagBits | instanceField
}

func (a *arguments) field() fieldID { return fieldID(a.word()) }

func (id fieldID) number() int32 { return int32(uint32(id) >> fieldTagBits) }

func (id fieldID) static() *meta.Field {
	return meta.ClassOfKlass(layout.At[layout.Klass](layout.Address(id >> 32))).Fields[id.number()]
}

func getFieldID(static bool) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		class, name, descriptor := a.class(t), a.text(), a.text()
		t.Initialize(class)
		f := fieldOfKind(class, name, descriptor, static)
		switch {
		case f != nil && static && f.File.ConstantValue != 0 && f.Class.State() < layout.BeingInitialized:
			// It is a constant of an interface, which this does not initialise.
			f.Set(obj.Null, t.Literal(&f.Pool.File.Pool, f.File.ConstantValue))
		case f != nil:
		case static:
			t.Throw(rt.NoSuchFieldError, "%s", name)
		default:
			t.Throw(rt.NoSuchFieldError, "%s.%s %s", class.ExternalName(), name, descriptor)
		}
		return obj.Value(idOf(f))
	}
}

// fieldOfKind searches in the order of resolution, past any field of the other kind.
func fieldOfKind(c *meta.Class, name, descriptor string, static bool) *meta.Field {
	for ; c != nil; c = c.Super {
		for _, f := range c.Fields {
			if f.Name == name && f.Descriptor == descriptor && f.IsStatic() == static && !f.Injected {
				return f
			}
		}
		for _, super := range c.Interfaces {
			if f := fieldOfKind(super, name, descriptor, static); f != nil {
				return f
			}
		}
	}
	return nil
}

func fromReflectedField(t *rt.Thread, a *arguments) obj.Value {
	f := reflection.FieldOf(t, a.nonNull(t))
	t.Initialize(f.Class)
	return obj.Value(idOf(f))
}

func toReflectedField(t *rt.Thread, a *arguments) obj.Value {
	class, id := a.class(t), a.field()
	if id&staticField != 0 {
		return reflection.NewField(t, id.static()).Value()
	}
	for ; class != nil; class = class.Super {
		for _, f := range class.Fields {
			if idOf(f) == id {
				return reflection.NewField(t, f).Value()
			}
		}
	}
	return obj.Null.Value()
}

func getField(kind byte) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		return t.LoadValue(a.nonNull(t).Oop().Field(a.field().number()), kind)
	}
}

// fieldValue keeps the low bit of a boolean, as putfield does.
func (a *arguments) fieldValue(kind byte) obj.Value {
	if kind == 'Z' {
		return obj.Bool(a.word()&1 != 0)
	}
	return a.value(kind)
}

func setField(kind byte) body {
	return func(t *rt.Thread, a *arguments) obj.Value {
		obj.StoreValue(a.nonNull(t).Oop().Field(a.field().number()), kind, a.fieldValue(kind))
		return obj.Void
	}
}

func getStaticField(t *rt.Thread, a *arguments) obj.Value {
	a.word() // the class, which the id names too
	return a.field().static().Get(t, obj.Null)
}

func setStaticField(kind byte) body {
	return func(_ *rt.Thread, a *arguments) obj.Value {
		a.word() // the class, which the id names too
		a.field().static().Set(obj.Null, a.fieldValue(kind))
		return obj.Void
	}
}
