package natives

import (
	"time"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/routine"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	setStream := func(name string) rt.Native {
		return func(t *rt.Thread, a rt.Args) obj.Value {
			t.BootClass("java/lang/System").Field(name).Set(obj.Null, a.Value(0))
			return obj.Void
		}
	}
	register("java/lang/System", table{
		"setIn0":            setStream("in"),
		"setOut0":           setStream("out"),
		"setErr0":           setStream("err"),
		"currentTimeMillis": func(*rt.Thread, rt.Args) obj.Value { return obj.Long(time.Now().UnixMilli()) },
		"nanoTime": func(*rt.Thread, rt.Args) obj.Value {
			return obj.Value(routine.Time.Call(routine.MonotonicClock, 0))
		},
		"identityHashCode": identityHash,
		"arraycopy":        arraycopy,
	})
}

func arraycopy(t *rt.Thread, a rt.Args) obj.Value {
	source, target := a.NonNull(0).Oop(), a.NonNull(2).Oop()
	from, to, count := a.Int(1), a.Int(3), a.Int(4)
	sourceType, targetType := source.Klass(), target.Klass()
	if sourceType.LayoutHelper >= 0 || sourceType.LayoutHelper != targetType.LayoutHelper {
		throwCopyTypes(t, meta.ClassOfKlass(sourceType), meta.ClassOfKlass(targetType))
	}
	if from|to|count < 0 || count > source.Length()-from || count > target.Length()-to {
		throwCopyBounds(t, a)
	}
	shift := sourceType.ElementShift()
	switch {
	case sourceType.Kind == layout.TypeArrayKind:
		copy(target.Element(to, shift).Bytes(int(count)<<shift), source.Element(from, shift).Bytes(int(count)<<shift))
	case sourceType.IsSubtypeOf(targetType):
		heap.CopyReferences(target.Element(to, shift), source.Element(from, shift), int(count))
	default:
		for i := range count {
			element := source.Element(from+i, shift).Reference()
			if element != 0 && !element.Klass().IsSubtypeOf(targetType.Array().Element) {
				throwCopyElement(t, meta.ClassOfKlass(sourceType).Component, meta.ClassOfKlass(targetType).Component)
			}
			heap.Store(target.Element(to+i, shift), element)
		}
	}
	return obj.Void
}

func elementName(array *meta.Class) string {
	if array.Component.Primitive != 0 {
		return array.Component.Name
	}
	return "object array"
}

func throwCopyTypes(t *rt.Thread, source, target *meta.Class) {
	switch {
	case !source.IsArray():
		t.Throw(rt.ArrayStoreException, "arraycopy: source type %s is not an array", source)
	case !target.IsArray():
		t.Throw(rt.ArrayStoreException, "arraycopy: destination type %s is not an array", target)
	}
	t.Throw(rt.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
		elementName(source), elementName(target))
}

func throwCopyElement(t *rt.Thread, source, target *meta.Class) {
	if !target.IsSubtypeOf(source) {
		t.Throw(rt.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", source, target)
	}
	t.Throw(rt.ArrayStoreException,
		"arraycopy: element type mismatch: can not cast one of the elements of %s[] "+
			"to the type of the destination array, %s", source, target)
}

func throwCopyBounds(t *rt.Thread, a rt.Args) {
	source, from, target, to, count := a.Ref(0), int(a.Int(1)), a.Ref(2), int(a.Int(3)), int(a.Int(4))
	outside := func(what string, index int, array obj.Ref) {
		t.Throw(rt.ArrayIndexOutOfBoundsException, "arraycopy: %s index %d out of bounds for %s[%d]",
			what, index, elementName(meta.TypeOf(array)), array.Len())
	}
	switch {
	case from < 0:
		outside("source", from, source)
	case to < 0:
		outside("destination", to, target)
	case count < 0:
		t.Throw(rt.ArrayIndexOutOfBoundsException, "arraycopy: length %d is negative", count)
	case from+count > source.Len():
		outside("last source", from+count, source)
	}
	outside("last destination", to+count, target)
}
