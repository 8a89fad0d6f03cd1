package oops

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A brief view shows this many characters of a string, and this many fields or entries.
const (
	briefText  = 120
	briefItems = 8
)

var boxClasses = []string{
	"java.lang.Boolean", "java.lang.Character", "java.lang.Byte", "java.lang.Short",
	"java.lang.Integer", "java.lang.Long", "java.lang.Float", "java.lang.Double",
}

// Brief shows a value on one line. At depth 0 it opens only collections, and at 1 an object's fields too.
func (v Value) Brief(depth int) string {
	o := v.object
	switch {
	case v.err != nil:
		return "<unreadable>"
	case v.Type != Reference:
		return v.Literal()
	case o.Klass == nil:
		return "null"
	case o.Address == 0:
		return o.Klass.Name + " <never allocated>"
	case o.Is("java.lang.String"):
		text, length, err := o.Text(briefText)
		if err != nil {
			return "<unreadable>"
		}
		if length > briefText {
			return fmt.Sprintf("%q… (%d chars)", text, length)
		}
		return strconv.Quote(text)
	case slices.Contains(boxClasses, o.Klass.Name):
		return o.Get("value").Brief(depth)
	case o.Is("java.lang.Enum"):
		if name, err := o.GetFrom("java.lang.Enum", "name").Text(); err == nil {
			return name
		}
	case o.Is("java.lang.Class"):
		if class, _ := o.Mirrored(); class != nil {
			return "class " + class.Name
		}
	case o.Klass.IsArray():
		if length, err := o.Length(); err == nil {
			return fmt.Sprintf("%s (length %d)", o.Identity(), length)
		}
	case o.IsCollection() && depth >= 0, depth > 0:
		return o.Identity() + " {" + strings.Join(o.briefItems(depth-1), ", ") + "}"
	}
	return o.Identity()
}

func (o Object) briefItems(depth int) []string {
	var items []string
	add := func(item string) bool {
		if len(items) == briefItems {
			item = "…"
		}
		items = append(items, item)
		return len(items) <= briefItems
	}
	if !o.IsCollection() {
		for field, value := range o.InstanceFields {
			if !add(field.Name + "=" + value.Brief(depth)) {
				break
			}
		}
		return items
	}
	err := o.Entries(func(e Entry) bool {
		if o.IsMap() {
			return add(e.Key.Brief(depth) + "=" + e.Value.Brief(depth))
		}
		return add(e.Value.Brief(depth))
	})
	if err != nil {
		add("<unreadable>")
	}
	return items
}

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

// EachThreadLocal visits the entries of one of a java.lang.Thread's maps whose ThreadLocal is still alive.
func (o Object) EachThreadLocal(field string, visit func(key Object, value Value)) error {
	return eachElement(o.GetFrom("java.lang.Thread", field).Get("table"), 0, func(_ int, entry Value) (bool, error) {
		key, err := entry.Get("referent").Object()
		if !key.IsNull() {
			visit(key, entry.Get("value"))
		}
		return true, err
	})
}
