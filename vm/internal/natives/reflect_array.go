package natives

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// primitiveTypes are the kinds by the names that accessors have for them.
var primitiveTypes = map[string]byte{
	"Boolean": 'Z', "Byte": 'B', "Char": 'C', "Short": 'S', "Int": 'I', "Long": 'J', "Float": 'F', "Double": 'D',
}

func init() {
	natives := table{
		"getLength": func(t *rt.Thread, a rt.Args) obj.Value { return obj.Int(int32(arrayArgument(t, a).Len())) },
		"get": func(t *rt.Thread, a rt.Args) obj.Value {
			kind, slot := elementArgument(t, a)
			return boxed(t, kind, t.LoadValue(slot, kind))
		},
		"set": func(t *rt.Thread, a rt.Args) obj.Value {
			kind, slot := elementArgument(t, a)
			obj.StoreValue(slot, kind, unboxed(t, a.Ref(2), meta.TypeOf(a.Ref(0)).Component, "array element type mismatch"))
			return obj.Void
		},
		"newArray": func(t *rt.Thread, a rt.Args) obj.Value {
			return newArrays(t, a.Class(0), []int32{a.Int(1)}).Value()
		},
		"multiNewArray": func(t *rt.Thread, a rt.Args) obj.Value {
			return newArrays(t, a.Class(0), slices.Clone(obj.Elements[int32](a.NonNull(1)))).Value()
		},
	}
	for name, wanted := range primitiveTypes {
		natives["get"+name] = func(t *rt.Thread, a rt.Args) obj.Value {
			kind, slot := primitiveElementArgument(t, a)
			return widen(t, t.LoadValue(slot, kind), kind, wanted)
		}
		natives["set"+name] = func(t *rt.Thread, a rt.Args) obj.Value {
			kind, slot := primitiveElementArgument(t, a)
			obj.StoreValue(slot, kind, widen(t, a.Value(2), wanted, kind))
			return obj.Void
		}
	}
	register("java/lang/reflect/Array", natives)
}

func arrayArgument(t *rt.Thread, a rt.Args) obj.Ref {
	array := a.NonNull(0)
	if !meta.TypeOf(array).IsArray() {
		t.Throw(rt.IllegalArgumentException, "Argument is not an array")
	}
	return array
}

// elementArgument returns a slot that is valid until the next allocation.
func elementArgument(t *rt.Thread, a rt.Args) (kind byte, slot layout.Address) {
	array, index := arrayArgument(t, a), int(a.Int(1))
	if index < 0 || index >= array.Len() {
		t.Throw(rt.ArrayIndexOutOfBoundsException, "")
	}
	kind = elementKind(meta.TypeOf(array))
	return kind, array.Oop().Field(layout.ElementsOffset).Plus(index * obj.SizeOf(kind))
}

func elementKind(array *meta.Class) byte {
	if kind := array.Component.Primitive; kind != 0 {
		return kind
	}
	return 'L'
}

func primitiveElementArgument(t *rt.Thread, a rt.Args) (kind byte, slot layout.Address) {
	if elementKind(meta.TypeOf(arrayArgument(t, a))) == 'L' {
		t.Throw(rt.IllegalArgumentException, "Argument is not an array of primitive type")
	}
	return elementArgument(t, a)
}

func newArrays(t *rt.Thread, element *meta.Class, lengths []int32) obj.Ref {
	if len(lengths) == 0 || len(lengths) > classfile.MaxDimensions {
		t.Throw(rt.IllegalArgumentException, "Wrong number of dimensions")
	}
	for _, length := range lengths {
		if length < 0 {
			t.Throw(rt.NegativeArraySizeException, "%d", length)
		}
	}
	if element.Primitive == 'V' || strings.LastIndexByte(element.Name, '[')+1+len(lengths) > classfile.MaxDimensions {
		t.Throw(rt.IllegalArgumentException, "")
	}
	class := element
	for range lengths {
		class = t.ArrayOf(class)
	}
	return t.NewMultiArray(class, lengths)
}
