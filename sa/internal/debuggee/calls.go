package debuggee

import (
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// An IDE shows an object by calling its methods. Nothing runs here: a call is answered if its result is known
// from the fields, and is otherwise refused.

var refused = oops.Unreadable(jdwp.NotImplemented)

func (r *request) invokeMethod(o object) {
	const nonVirtual = 0x2
	r.in.ID() // the thread to run it in
	m := r.readMethod()
	arguments := make([]jdwp.Value, r.in.Count())
	for i := range arguments {
		arguments[i] = r.in.Value()
	}
	options := r.in.Int()
	if r.err != nil || r.in.Err != nil {
		return
	}
	if options&nonVirtual == 0 && !m.access.Has(oops.AccPrivate) {
		m = r.resolve(o.Klass, m.name, m.descriptor)
	}
	if m == nil || m.code == nil || !descends(o.Klass, m.holder.Klass) {
		r.fail(jdwp.NotImplemented)
		return
	}
	r.writeValue(r.call(o, m, arguments))
	r.writeObject(oops.Object{}) // what it threw
}

// resolve finds the method that a virtual call reaches, unless that is an interface's.
func (d *Debuggee) resolve(k *oops.Klass, name, descriptor string) *method {
	for ; k != nil; k = k.Super {
		if m := d.declared(d.typeOf(k), name, descriptor); m != nil && !m.access.Has(oops.AccPrivate) {
			return m
		}
	}
	return nil
}

// isJDKs needs no look at the loader, since only the JDK's may define a class in java.*.
func isJDKs(k *oops.Klass) bool { return strings.HasPrefix(k.Name, "java.") }

// inherits reports whether no class but the JDK's has a say in the methods with some names.
func (d *Debuggee) inherits(k *oops.Klass, names ...string) bool {
	for ; k != nil && !isJDKs(k) && !k.IsArray(); k = k.Super {
		methods, err := d.methodsOf(d.typeOf(k))
		for _, m := range methods {
			if slices.Contains(names, m.name) {
				return false
			}
		}
		if err != nil {
			return false
		}
	}
	return true
}

func (r *request) call(o object, m *method, arguments []jdwp.Value) oops.Value {
	if o.made == nil {
		if value, isGetter := getterValue(o.Object, m.code); isGetter {
			return value
		}
	}
	if !isJDKs(m.holder.Klass) {
		return refused
	}
	switch signature := m.name + m.descriptor; {
	case signature == "toString()Ljava/lang/String;":
		if text, known := r.toString(o, m.holder.Name, 0); known {
			return r.makeString(text)
		}
		return refused
	case signature == "getClass()Ljava/lang/Class;":
		return oops.ValueOf(o.Klass.Mirror())
	case signature == "getName()Ljava/lang/String;" && o.Klass.Variable == oops.Mirror:
		if k, _ := o.Mirrored(); k != nil { // a primitive type is refused
			return r.makeString(k.Name)
		}
		return refused
	case signature == "length()I" && o.Klass.Name == "java.lang.String":
		return intValue(len(utf16.Encode([]rune(r.textOf(o)))))
	case o.made != nil && o.made.isEntry() && m.name == "getKey":
		return o.made.entries[0].Key
	case o.made != nil && o.made.isEntry() && m.name == "getValue":
		return o.made.entries[0].Value
	default:
		return r.callCollection(o, m, arguments)
	}
}

func intValue(n int) oops.Value { return oops.Primitive(oops.Int, uint64(n)) }

// getterValue answers for any class's method that only returns a field.
func getterValue(o oops.Object, m *oops.Method) (value oops.Value, isGetter bool) {
	name, _ := bytecode.GetterOf(m) // what cannot be read is no getter
	if name == "" {
		return value, false
	}
	// Where a field hides another, the name alone does not say which is meant.
	_, holder, err := m.Holder.Field(name)
	if err != nil {
		return value, false
	}
	if holder.Super != nil {
		if _, hidden, _ := holder.Super.Field(name); hidden != nil {
			return value, false
		}
	}
	value = o.GetAs(m.Holder, name)
	// A byte may be returned as an int, and only as that.
	if _, result, _ := strings.Cut(m.Descriptor, ")"); value.Err() == nil && oops.TypeOf(result) != value.Type {
		n, _ := value.Int()
		value = oops.Primitive(oops.TypeOf(result), uint64(n))
	}
	return value, true
}
