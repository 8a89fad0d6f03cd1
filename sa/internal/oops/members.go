package oops

import "fmt"

// Identity is the object's class and address.
func (o Object) Identity() string { return fmt.Sprintf("%s@%#x", o.Klass.Name, uint64(o.Address)) }

// InstanceFields yields those that Java code can see, the object's own class first.
// It leaves out those of a class that cannot be read.
func (o Object) InstanceFields(yield func(Field, Value) bool) {
	for k := o.Klass; k != nil && !k.IsArray(); k = k.Super {
		fields, _ := k.Fields()
		for _, field := range fields {
			if !field.Static() && !field.Injected && !yield(field, o.Read(field)) {
				return
			}
		}
	}
}

// A StaticField is one of a loaded class.
type StaticField struct {
	Class *Klass
	Name  string
}

func (f StaticField) String() string { return f.Class.Name + "." + f.Name }

// StaticObjects yields each static field that holds an object. It leaves out what cannot be read.
func (u *Universe) StaticObjects(yield func(StaticField, Object) bool) {
	classes, _ := u.Loaded()
	for _, class := range classes {
		fields, _ := class.Fields()
		mirror, _ := class.Mirror()
		for _, field := range fields {
			if mirror.IsNull() || !field.Static() || field.Type != Reference {
				continue
			}
			if held, _ := mirror.Read(field).Object(); !held.IsNull() && !yield(StaticField{class, field.Name}, held) {
				return
			}
		}
	}
}
