package rt

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// NewString makes a java.lang.String from modified UTF-8.
func (t *Thread) NewString(text string) obj.Ref {
	if classfile.IsASCII(text) {
		return t.wrapString(t.NewBytes([]byte(text)), 0)
	}
	return t.NewStringUTF16(classfile.AppendUTF16(nil, text))
}

// NewStringUTF16 makes a java.lang.String from code units.
func (t *Thread) NewStringUTF16(units []uint16) obj.Ref {
	if slices.ContainsFunc(units, func(unit uint16) bool { return unit > 0xff }) {
		value := t.NewArray(t.VM.Known.ByteArray, 2*len(units))
		copy(layout.SliceAt[uint16](value.Oop().Field(layout.ElementsOffset), len(units)), units)
		return t.wrapString(value, obj.UTF16Coder)
	}
	value := t.NewArray(t.VM.Known.ByteArray, len(units))
	for i, unit := range units {
		obj.Elements[byte](value)[i] = byte(unit)
	}
	return t.wrapString(value, 0)
}

// wrapString returns the string in the handle that held its bytes.
func (t *Thread) wrapString(value obj.Ref, coder int8) obj.Ref {
	known := &t.VM.Known
	o := t.Allocate(known.String.Klass, known.String.Klass.InstanceSize())
	heap.Store(o.Field(known.StringValue.Offset), value.Oop())
	*o.Field(known.StringCoder.Offset).I8() = coder
	*value.Slot().Oop() = o
	return value
}

// Intern returns the canonical string with a text.
func (t *Thread) Intern(text string) obj.Ref {
	if o := t.VM.strings.Intern(text, 0); o != 0 {
		return t.Local(o)
	}
	return t.InternString(t.NewString(text))
}

// InternString is String.intern.
func (t *Thread) InternString(s obj.Ref) obj.Ref {
	return t.Local(t.VM.strings.Intern(obj.StringOf(s), s.Oop()))
}

// NewText makes a java.lang.String from ordinary UTF-8.
func (t *Thread) NewText(text string) obj.Ref { return t.NewString(classfile.FromUTF8(text)) }
