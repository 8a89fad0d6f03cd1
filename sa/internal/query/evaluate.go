package query

import (
	"cmp"
	"fmt"
	"strconv"
	"unicode/utf16"

	"github.com/expr-lang/expr/vm"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// An Expression is for one goroutine.
type Expression struct {
	source  string
	program *vm.Program
	machine vm.VM
	sites   []*site
	// Unreadable is the first value that could not be read. Its object was skipped.
	Unreadable error

	object oops.Object
	// skips means that this object has no value, and sawNull that one of the values read for it was null.
	skips, sawNull bool
}

// A site is one step in the source. It remembers the field of the last class that it met.
type site struct {
	// optional is for ?. and indexes for brackets.
	optional, indexes bool
	class             *oops.Klass
	name              string
	field             oops.Field
	// worked is set once any object has had this step, and lacking is the first that did not.
	worked  bool
	lacking error
}

// Of returns false for an object that is skipped: one with a null on the way, or that lacks a step that others have.
func (e *Expression) Of(o oops.Object) (result Result, has bool, err error) {
	e.object, e.skips, e.sawNull = o, false, false
	value, err := e.machine.Run(e.program, nil)
	switch {
	case e.skips || err != nil && e.sawNull:
		return Result{}, false, nil
	case err != nil:
		return Result{}, false, usage(e.source, err)
	}
	return Result{value}, true, nil
}

// Errorf is for a result of the wrong type.
func (e *Expression) Errorf(format string, args ...any) error {
	return usage(e.source, fmt.Errorf(format, args...))
}

// Misspelt takes the copies of one expression after they have run. It reports a step that no object had.
func Misspelt(copies []*Expression) error {
	for i := range copies[0].sites {
		var lacking error
		worked := false
		for _, e := range copies {
			lacking, worked = cmp.Or(lacking, e.sites[i].lacking), worked || e.sites[i].worked
		}
		if lacking != nil && !worked {
			return usage(copies[0].source, lacking)
		}
	}
	return nil
}

// this is told whether a string or a box stands for its value, as it does except before a bare field.
func (e *Expression) this(arguments ...any) (any, error) {
	if arguments[0] == true {
		return e.convert(oops.ValueOf(e.object, nil)), nil
	}
	return Object(e.object), nil
}

// step takes its site, what it starts from, and a field's name or a key.
func (e *Expression) step(arguments ...any) (any, error) {
	s, key := arguments[0].(*site), arguments[2]
	var value any
	var lacking error
	switch from := arguments[1].(type) {
	case nil:
		e.skips = e.skips || !s.optional
		return nil, nil
	case Object:
		value, lacking = e.member(s, oops.Object(from), key)
	case []any:
		if i, isIndex := key.(int); isIndex && i >= 0 && i < len(from) {
			value = from[i]
		}
	default:
		if text, isText := from.(string); isText && key == "length" {
			value = lengthOf(text)
		} else {
			lacking = fmt.Errorf("%v cannot follow a plain value such as %s", key, Result{from})
		}
	}
	if lacking != nil {
		s.lacking, e.skips = cmp.Or(s.lacking, lacking), true
	}
	s.worked, e.sawNull = s.worked || lacking == nil, e.sawNull || value == nil
	return value, nil
}

// member gives null for a key or an index that a collection does not have.
func (e *Expression) member(s *site, o oops.Object, key any) (value any, lacking error) {
	name, isName := key.(string)
	if o.Klass == s.class && name == s.name {
		return e.convert(o.Read(s.field)), nil
	}
	isContainer := o.Klass.IsArray() || o.IsCollection()
	switch {
	case s.indexes && isContainer:
		entry := inspect.Index(o, keyText(key))
		if debugger.KindOf(entry.Err()) == debugger.NotFound {
			return nil, nil
		}
		return e.convert(entry), nil
	case !isName:
		return nil, fmt.Errorf("a %s has no elements that sa knows; name one of its fields", o.Klass.Name)
	case isContainer && (name == "length" || name == "size") && !o.Has(name):
		return e.count(o), nil
	}
	read := inspect.Field(o, name)
	if debugger.KindOf(read.Err()) == debugger.NotFound {
		if s.lacking != nil {
			return nil, s.lacking
		}
		return nil, noField(o.Klass, name)
	}
	if field, _, err := o.Klass.Field(name); err == nil && !field.Static() && o.Klass.Variable != oops.Mirror {
		s.class, s.name, s.field = o.Klass, name, field
	}
	return e.convert(read), nil
}

// keyText spells a key as a path of inspect does.
func keyText(key any) string {
	switch key := key.(type) {
	case string:
		return strconv.Quote(key)
	case Object:
		return key.Address.String()
	}
	return Result{key}.String()
}

// items turns an array or a collection into a list, and a map into one of its keys, for the language's own functions.
func (e *Expression) items(arguments ...any) (any, error) {
	held, isObject := arguments[0].(Object)
	o := oops.Object(held)
	if !isObject || !o.Klass.IsArray() && !o.IsCollection() {
		return arguments[0], nil
	}
	items := []any{}
	if o.Klass.IsArray() {
		for i := range e.count(o) {
			items = append(items, e.convert(o.At(i)))
		}
		return items, nil
	}
	isMap := o.IsMap()
	e.note(o.Entries(func(entry oops.Entry) bool {
		if isMap {
			entry.Value = entry.Key
		}
		items = append(items, e.convert(entry.Value))
		return true
	}))
	return items, nil
}

func (e *Expression) size(arguments ...any) (any, error) {
	if len(arguments) != 1 {
		return nil, fmt.Errorf("len takes one argument, and not %d", len(arguments))
	}
	switch of := arguments[0].(type) {
	case string:
		return lengthOf(of), nil
	case []any:
		return len(of), nil
	case Object:
		if of.Klass.IsArray() || oops.Object(of).IsCollection() {
			return e.count(oops.Object(of)), nil
		}
	}
	return nil, fmt.Errorf("%s has no length that sa knows", Result{arguments[0]})
}

// lengthOf counts as String.length does.
func lengthOf(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

func (e *Expression) count(container oops.Object) (n int) {
	var err error
	if container.Klass.IsArray() {
		n, err = container.Length()
	} else {
		err = container.Entries(func(oops.Entry) bool { n++; return true })
	}
	e.note(err)
	return n
}

func (e *Expression) convert(v oops.Value) any {
	value, err := fromJava(v)
	e.note(err)
	return value
}

func (e *Expression) note(unreadable error) {
	if unreadable != nil {
		e.Unreadable, e.skips = cmp.Or(e.Unreadable, unreadable), true
	}
}
