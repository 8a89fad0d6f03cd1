package types

import (
	"fmt"
	"reflect"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// Struct names the C++ type that a Go struct is bound to:
//
//	type thread struct {
//		_      types.Struct  `vm:"JavaThread"`
//		State  int           `vm:"_thread_state"`
//		SP     types.Address `vm:"_anchor._last_Java_sp"`
//		Next   types.Address `vm:"_next,optional"`
//		InJava int           `vm:"_thread_in_Java"`
//		Count  int           `vm:"Threads::_number_of_threads"`
//		Flags  int           `vm:"sizeof JVMFlag|sizeof Flag"`
//	}
//
// A tag names a field of that type, any field by its full name, a constant,
// "sizeof" a type or "offsetof" a field. Alternatives are separated by "|", and
// the first that exists is taken. An optional one that is missing stays zero.
// A Go field is an integer, a bool, a [Place], or a string for a char pointer.
type Struct struct{}

// A Place is the address of a field, where the field's value is not what is wanted.
type Place Address

// A step fills one Go field.
type step struct {
	index    int
	field    Field
	width    int
	signed   bool
	place    bool
	constant *int64
}

// A plan is the outcome of binding a Go struct.
type plan struct {
	steps []step
	// from and to bound the instance fields, so that one read fetches them all.
	from, to int
	err      error
}

// Read fills a T from the structure at addr. See [Struct] for how T is declared.
func Read[T any](db *Database, addr Address) (T, error) {
	var result T
	err := db.planFor(reflect.TypeFor[T]()).run(db.memory, addr, reflect.ValueOf(&result).Elem())
	return result, err
}

// Globals is Read for a T that has only static fields and constants.
func Globals[T any](db *Database) (T, error) { return Read[T](db, 0) }

func (db *Database) planFor(goType reflect.Type) *plan {
	known, ok := db.plans.Load(goType)
	if !ok {
		known, _ = db.plans.LoadOrStore(goType, db.bind(goType))
	}
	return known.(*plan)
}

func (db *Database) bind(goType reflect.Type) *plan {
	p := &plan{}
	var owners []string
	for i := range goType.NumField() {
		goField := goType.Field(i)
		tag, tagged := goField.Tag.Lookup("vm")
		if !tagged {
			continue
		}
		names, optional := strings.CutSuffix(tag, ",optional")
		if goField.Type == reflect.TypeFor[Struct]() {
			owners = strings.Split(names, "|")
			continue
		}
		s, found := db.resolve(owners, names)
		if !found {
			if !optional {
				return &plan{err: missing(owners, names)}
			}
			continue
		}
		s.index, s.place = i, goField.Type == reflect.TypeFor[Place]()
		if s.constant == nil && !s.place {
			if s.width == 0 {
				s.width = min(int(goField.Type.Size()), debugger.WordSize)
			}
			if s.width < 0 || s.width > debugger.WordSize || s.width&(s.width-1) != 0 || s.field.Offset < 0 {
				return &plan{err: debugger.Errorf(debugger.Unsupported, "in this JVM %s is a %s, and not a number",
					names, s.field.Type)}
			}
			p.cover(s)
		}
		p.steps = append(p.steps, s)
	}
	return p
}

func (p *plan) cover(s step) {
	if s.field.Static {
		return
	}
	if p.to == 0 {
		p.from = s.field.Offset
	}
	p.from, p.to = min(p.from, s.field.Offset), max(p.to, s.field.Offset+s.width)
}

func missing(owners []string, names string) error {
	if len(owners) > 0 && !strings.Contains(names, "::") {
		names = owners[0] + "::" + names
	}
	return debugger.Errorf(debugger.Unsupported, "this JVM does not export %s", strings.ReplaceAll(names, "|", " or "))
}

func (db *Database) resolve(owners []string, names string) (step, bool) {
	constant := func(value int64) (step, bool) { return step{constant: &value}, true }
	for name := range strings.SplitSeq(names, "|") {
		if value, ok := db.constants[name]; ok {
			return constant(value)
		}
		if t, ok := strings.CutPrefix(name, "sizeof "); ok && db.types[t] != nil {
			return constant(int64(db.types[t].Size))
		}
		name, wantOffset := strings.CutPrefix(name, "offsetof ")
		field, ok := db.Field(name)
		for i := 0; !ok && i < len(owners); i++ {
			field, ok = db.Field(owners[i] + "::" + name)
		}
		if ok && wantOffset {
			return constant(int64(field.Offset))
		}
		if ok {
			return step{field: field, width: db.Width(field), signed: db.Signed(field)}, true
		}
	}
	return step{}, false
}

func (p *plan) run(memory *debugger.Memory, addr Address, into reflect.Value) error {
	if p.err != nil {
		return p.err
	}
	data, err := memory.Bytes(addr.Plus(p.from), p.to-p.from)
	if err != nil {
		return err
	}
	for _, s := range p.steps {
		var value uint64
		switch {
		case s.constant != nil:
			value = uint64(*s.constant)
		case s.place && s.field.Static:
			value = uint64(s.field.Address)
		case s.place:
			value = uint64(addr.Plus(s.field.Offset))
		case s.field.Static:
			if value, err = memory.Uint(s.field.Address, s.width); err != nil {
				return err
			}
		default:
			value = debugger.DecodeUint(data[s.field.Offset-p.from:][:s.width])
		}
		if unused := 64 - 8*s.width; s.signed && !s.place {
			value = uint64(int64(value) << unused >> unused)
		}
		if err := set(memory, into.Field(s.index), value); err != nil {
			return err
		}
	}
	return nil
}

func set(memory *debugger.Memory, goField reflect.Value, value uint64) error {
	switch {
	case goField.CanInt():
		goField.SetInt(int64(value))
	case goField.CanUint():
		goField.SetUint(value)
	case goField.Kind() == reflect.Bool:
		goField.SetBool(value != 0)
	case goField.Kind() != reflect.String:
		return fmt.Errorf("a %v cannot be bound to a field of the VM", goField.Type())
	case value != 0:
		text, err := memory.CString(Address(value))
		goField.SetString(text)
		return err
	}
	return nil
}
