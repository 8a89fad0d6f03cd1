package jni

import (
	"example.com/jvmsa/vm/internal/layout"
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

func idOf(f *rt.Field) fieldID {
	if f.IsStatic() {
		return fieldID(f.Class.Klass.Address())<<32 | fieldID(f.Slot)<<fieldTagBits | staticField
	}
	return fieldID(f.Offset)<<fieldTagBits | instanceField
}

func (a *arguments) field() fieldID { return fieldID(a.word()) }

func (id fieldID) number() int32 { return int32(uint32(id) >> fieldTagBits) }

func (id fieldID) static() *rt.Field {
	return rt.ClassOfKlass(layout.At[layout.Klass](layout.Address(id >> 32))).Fields[id.number()]
}

func getFieldID(static bool) body {
	return func(t *rt.Thread, a *arguments) rt.Value {
		class, name, descriptor := a.class(t), a.text(), a.text()
		t.Initialize(class)
		f := class.LookupField(name, descriptor)
		switch {
		case f != nil && f.IsStatic() == static:
		case static:
			t.Throw(rt.NoSuchFieldError, "%s", name)
		default:
			t.Throw(rt.NoSuchFieldError, "%s.%s %s", class.ExternalName(), name, descriptor)
		}
		return rt.Value(idOf(f))
	}
}

func fromReflectedField(t *rt.Thread, a *arguments) rt.Value {
	f := t.ReflectedField(a.nonNull(t))
	t.Initialize(f.Class)
	return rt.Value(idOf(f))
}

func toReflectedField(t *rt.Thread, a *arguments) rt.Value {
	class, id := a.class(t), a.field()
	if id&staticField != 0 {
		return t.ReflectField(id.static()).Value()
	}
	for ; class != nil; class = class.Super {
		for _, f := range class.Fields {
			if idOf(f) == id {
				return t.ReflectField(f).Value()
			}
		}
	}
	return rt.Null.Value()
}

func getField(kind byte) body {
	return func(t *rt.Thread, a *arguments) rt.Value {
		return t.LoadValue(a.nonNull(t).Oop().Field(a.field().number()), kind)
	}
}

// fieldValue keeps the low bit of a boolean, as putfield does.
func (a *arguments) fieldValue(kind byte) rt.Value {
	if kind == 'Z' {
		return rt.Bool(a.word()&1 != 0)
	}
	return a.value(kind)
}

func setField(kind byte) body {
	return func(t *rt.Thread, a *arguments) rt.Value {
		rt.StoreValue(a.nonNull(t).Oop().Field(a.field().number()), kind, a.fieldValue(kind))
		return rt.Void
	}
}

func getStaticField(t *rt.Thread, a *arguments) rt.Value {
	a.word() // the class, which the id names too
	return a.field().static().Get(t, rt.Null)
}

func setStaticField(kind byte) body {
	return func(_ *rt.Thread, a *arguments) rt.Value {
		a.word() // the class, which the id names too
		a.field().static().Set(rt.Null, a.fieldValue(kind))
		return rt.Void
	}
}
