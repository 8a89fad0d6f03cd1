package natives

// #include <stdlib.h>
import "C"

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

// Parameter 0 of each of these natives is the Unsafe itself.
func init() {
	natives := table{
		"compareAndSetInt": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(atomic.CompareAndSwapInt32(addressArgument(a, 1).I32(), a.Int(3), a.Int(4)))
		},
		"compareAndSetLong": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(atomic.CompareAndSwapInt64(addressArgument(a, 1).I64(), a.Long(3), a.Long(4)))
		},
		"compareAndSetReference": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(exchangeReference(a) == a.Ref(3).Oop())
		},
		"compareAndExchangeInt": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Int(exchange(addressArgument(a, 1).I32(), a.Int(3),
				a.Int(4), atomic.LoadInt32, atomic.CompareAndSwapInt32))
		},
		"compareAndExchangeLong": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Long(exchange(addressArgument(a, 1).I64(), a.Long(3),
				a.Long(4), atomic.LoadInt64, atomic.CompareAndSwapInt64))
		},
		"compareAndExchangeReference": func(t *rt.Thread, a rt.Args) obj.Value { return t.Local(exchangeReference(a)).Value() },
		"fullFence": func(*rt.Thread, rt.Args) obj.Value {
			fence()
			return obj.Void
		},

		"allocateMemory0": func(_ *rt.Thread, a rt.Args) obj.Value { return reallocate(0, a.Long(1)) },
		"reallocateMemory0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return reallocate(layout.Address(a.Long(1)), a.Long(2))
		},
		"freeMemory0": func(_ *rt.Thread, a rt.Args) obj.Value {
			C.free(unsafe.Pointer(layout.Address(a.Long(1)).U8()))
			return obj.Void
		},
		"setMemory0":      setMemory,
		"copyMemory0":     copyMemory,
		"copySwapMemory0": copySwapMemory,

		"objectFieldOffset0": func(t *rt.Thread, a rt.Args) obj.Value { return fieldOffset(t, a, false) },
		"staticFieldOffset0": func(t *rt.Thread, a rt.Args) obj.Value { return fieldOffset(t, a, true) },
		"objectFieldOffset1": namedFieldOffset,
		"staticFieldBase0":   staticFieldBase,
		"arrayBaseOffset0": func(t *rt.Thread, a rt.Args) obj.Value {
			arrayClassArgument(t, a)
			return obj.Int(layout.ElementsOffset)
		},
		"arrayIndexScale0": func(t *rt.Thread, a rt.Args) obj.Value {
			return obj.Int(1 << arrayClassArgument(t, a).Klass.ElementShift())
		},
		"allocateInstance": func(t *rt.Thread, a rt.Args) obj.Value { return t.Instantiate(a.Class(1)).Value() },
		"shouldBeInitialized0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Bool(!a.Class(1).Initialized())
		},
		"ensureClassInitialized0": func(t *rt.Thread, a rt.Args) obj.Value {
			t.Initialize(a.Class(1))
			return obj.Void
		},
		"throwException": func(t *rt.Thread, a rt.Args) obj.Value {
			t.ThrowRef(a.NonNull(1))
			return obj.Void
		},
		"getLoadAverage0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Int(int32(C.getloadavg((*C.double)(unsafe.SliceData(obj.Elements[float64](a.Ref(1)))), C.int(a.Int(2)))))
		},
	}
	addAccessors(natives, "Reference", 'L')
	for name, kind := range primitiveTypes {
		addAccessors(natives, name, kind)
	}
	register("jdk/internal/misc/Unsafe", natives)
}

// addAccessors relies on x86-64, where only a volatile store needs a fence.
func addAccessors(natives table, name string, kind byte) {
	get := func(t *rt.Thread, a rt.Args) obj.Value { return t.LoadValue(addressArgument(a, 1), kind) }
	put := func(_ *rt.Thread, a rt.Args) obj.Value {
		obj.StoreValue(addressArgument(a, 1), kind, a.Value(3))
		return obj.Void
	}
	natives["get"+name], natives["get"+name+"Volatile"], natives["put"+name] = get, get, put
	natives["put"+name+"Volatile"] = func(t *rt.Thread, a rt.Args) obj.Value {
		defer fence()
		return put(t, a)
	}
}

func fence() { atomic.AddUint32(new(uint32), 0) }

// addressArgument adds up a base, which may be null, and the offset after it.
func addressArgument(a rt.Args, base int) layout.Address {
	return layout.Address(a.Ref(base).Oop()) + layout.Address(a.Long(base+1))
}

func exchange[T comparable](slot *T, expected, value T, load func(*T) T, swap func(*T, T, T) bool) (witness T) {
	for {
		if witness = load(slot); witness != expected || swap(slot, expected, value) {
			return witness
		}
	}
}

func exchangeReference(a rt.Args) layout.Oop {
	slot := addressArgument(a, 1)
	defer heap.MarkCard(slot)
	expected, value := a.Ref(3).Oop(), a.Ref(4).Oop()
	if layout.NarrowReferences {
		return layout.Widen(exchange(slot.U32(), expected.Narrow(), value.Narrow(),
			atomic.LoadUint32, atomic.CompareAndSwapUint32))
	}
	return layout.Oop(exchange(slot.U64(), uint64(expected), uint64(value), atomic.LoadUint64, atomic.CompareAndSwapUint64))
}

func reallocate(memory layout.Address, size int64) obj.Value {
	return obj.Long(int64(uintptr(C.realloc(unsafe.Pointer(memory.U8()), C.size_t(size)))))
}

func setMemory(_ *rt.Thread, a rt.Args) obj.Value {
	memory := addressArgument(a, 1).Bytes(int(a.Long(3)))
	memory[0] = byte(a.Int(4))
	for done := 1; done < len(memory); done *= 2 {
		copy(memory[done:], memory[:done])
	}
	return obj.Void
}

func copyMemory(_ *rt.Thread, a rt.Args) obj.Value {
	size := int(a.Long(5))
	copy(addressArgument(a, 3).Bytes(size), addressArgument(a, 1).Bytes(size))
	return obj.Void
}

func copySwapMemory(t *rt.Thread, a rt.Args) obj.Value {
	copyMemory(t, a)
	for element := range slices.Chunk(addressArgument(a, 3).Bytes(int(a.Long(5))), int(a.Long(6))) {
		slices.Reverse(element)
	}
	return obj.Void
}

func fieldOffset(t *rt.Thread, a rt.Args, static bool) obj.Value {
	f := reflection.FieldOf(t, a.NonNull(1))
	if f.IsStatic() != static {
		t.Throw(rt.IllegalArgumentException, "")
	}
	return obj.Long(int64(f.Offset))
}

func staticFieldBase(t *rt.Thread, a rt.Args) obj.Value {
	fieldOffset(t, a, true)
	return reflection.FieldOf(t, a.Ref(1)).Class.Mirror().Value()
}

func namedFieldOffset(t *rt.Thread, a rt.Args) obj.Value {
	name := obj.StringOf(a.NonNull(2))
	for _, f := range a.Class(1).Fields {
		if f.Name == name && !f.Injected {
			return obj.Long(int64(f.Offset))
		}
	}
	t.Throw(rt.InternalError, "%s", name)
	return obj.Void
}

func arrayClassArgument(t *rt.Thread, a rt.Args) *meta.Class {
	if !a.Class(1).IsArray() {
		t.Throw(rt.IllegalArgumentException, "not an array class")
	}
	return a.Class(1)
}
