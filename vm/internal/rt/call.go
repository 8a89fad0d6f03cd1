package rt

import (
	"fmt"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// A Native is the body of a native method.
type Native func(t *Thread, a Args) obj.Value

// Args are the arguments of a native method, by position. The receiver is the first.
type Args struct {
	t     *Thread
	m     *meta.Method
	first layout.Address // of local 0
}

// ArgsAt views the arguments of a call whose first local is at an address.
func (t *Thread) ArgsAt(m *meta.Method, first layout.Address) Args { return Args{t, m, first} }

func (a Args) slot(i int) layout.Address {
	return a.first - layout.Address(a.m.Slots[i])*layout.WordSize
}

func (a Args) Int(i int) int32      { return *a.slot(i).I32() }
func (a Args) Long(i int) int64     { return *a.slot(i).I64() }
func (a Args) Bool(i int) bool      { return *a.slot(i).I32() != 0 }
func (a Args) Float(i int) float32  { return *a.slot(i).F32() }
func (a Args) Double(i int) float64 { return *a.slot(i).F64() }

// Len returns the number of arguments.
func (a Args) Len() int { return len(a.m.Kinds) }

// Ref returns a reference argument. Its handle is its slot in the frame.
func (a Args) Ref(i int) obj.Ref {
	if slot := a.slot(i); *slot.Oop() != 0 {
		return obj.Ref(slot)
	}
	return obj.Null
}

// NonNull is Ref, but throws for null.
func (a Args) NonNull(i int) obj.Ref {
	r := a.Ref(i)
	if r == obj.Null {
		a.t.Throw(NullPointerException, "")
	}
	return r
}

// Class returns the class that an argument mirrors.
func (a Args) Class(i int) *meta.Class { return meta.ClassOf(a.NonNull(i)) }

// Value returns an argument of any type.
func (a Args) Value(i int) obj.Value {
	if a.m.Kinds[i] == 'L' {
		return a.Ref(i).Value()
	}
	return obj.PrimitiveValue(*a.slot(i).U64(), a.m.Kinds[i])
}

// deepestNesting keeps Go's stack within its limit, however large a thread's own is.
const deepestNesting = 1 << 15

// Call runs exactly the given method, after initialising the class of a static one.
func (t *Thread) Call(m *meta.Method, args ...obj.Value) obj.Value {
	if len(args) != len(m.Kinds) {
		panic(fmt.Sprintf("%d arguments for %s", len(args), m))
	}
	t.RequireJava()
	if m.IsStatic() {
		t.Initialize(m.Class)
	} else if args[0].Ref().Oop() == 0 {
		t.Throw(NullPointerException, "")
	}
	if t.nesting == deepestNesting {
		t.ThrowStackOverflow()
	}
	t.nesting++
	defer func() { t.nesting-- }()
	raw := t.Java.Arguments[:len(args)]
	for i, arg := range args {
		raw[i] = arg.Bits(m.Kinds[i])
	}
	result := t.VM.Interpreter.Execute(t, m, raw)
	if t.Java.Exception != 0 {
		panic(Thrown{})
	}
	return t.valueOf(result, m.Result)
}

// CallVirtual runs the implementation that the receiver's class has.
func (t *Thread) CallVirtual(m *meta.Method, args ...obj.Value) obj.Value {
	if args[0].Ref().Oop() == 0 {
		t.Throw(NullPointerException, "")
	}
	return t.Call(t.Select(meta.TypeOf(args[0].Ref()), m), args...)
}

// CallStatic calls a static method of a boot class.
func (t *Thread) CallStatic(className, name, descriptor string, args ...obj.Value) obj.Value {
	return t.Call(t.requireMethod(t.BootClass(className), name, descriptor), args...)
}

// CallMethod calls an instance method by name.
func (t *Thread) CallMethod(receiver obj.Ref, name, descriptor string, args ...obj.Value) obj.Value {
	return t.CallVirtual(t.requireMethod(meta.TypeOf(receiver), name, descriptor),
		append([]obj.Value{receiver.Value()}, args...)...)
}

// Construct makes an instance of a boot class.
func (t *Thread) Construct(className, descriptor string, args ...obj.Value) obj.Ref {
	return t.construct(t.BootClass(className), descriptor, args...)
}

func (t *Thread) construct(c *meta.Class, descriptor string, args ...obj.Value) obj.Ref {
	constructor := c.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		t.ThrowNoSuchMethod(c, "<init>", descriptor)
	}
	object := t.New(c)
	t.Call(constructor, append([]obj.Value{object.Value()}, args...)...)
	return object
}

func (t *Thread) requireMethod(c *meta.Class, name, descriptor string) *meta.Method {
	m := c.LookupMethod(name, descriptor)
	if m == nil {
		t.ThrowNoSuchMethod(c, name, descriptor)
	}
	return m
}

// needsJava is the panic with which Speculate gives up.
type needsJava struct{}

// Speculate runs f for as long as it runs no Java code and throws nothing, and
// reports whether it finished. A compiler resolves references this way, leaving
// no trace that the program could see.
func (t *Thread) Speculate(f func()) (finished bool) {
	mark, was := t.Mark(), t.speculating
	t.speculating = true
	defer func() {
		t.speculating = was
		t.Release(mark)
		if problem := recover(); problem != nil && problem != (needsJava{}) {
			panic(problem)
		}
	}()
	f()
	return true
}

func (t *Thread) RequireJava() {
	if t.speculating {
		panic(needsJava{})
	}
}

// valueOf is the inverse of Bits.
func (t *Thread) valueOf(bits uint64, kind byte) obj.Value {
	if kind == 'L' {
		return t.Local(layout.Oop(bits)).Value()
	}
	return obj.PrimitiveValue(bits, kind)
}

// LoadValue reads a field or an element.
func (t *Thread) LoadValue(at layout.Address, kind byte) obj.Value {
	return obj.Load(t, at, kind)
}
