// Package types reads the description that a JVM exports of its own C++
// structures (vmStructs), and binds Go structs to it by name.
package types

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/sa/debugger"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Type is a C++ type of the VM.
type Type struct {
	Name   string  `json:"name"`
	Super  string  `json:"super,omitempty"`
	Size   int     `json:"size"`
	Fields []Field `json:"fields,omitempty"`

	integer, unsigned bool
}

// A Field is a member of a C++ type.
type Field struct {
	Name string `json:"name"`
	// Type is empty where the VM does not say.
	Type   string `json:"type,omitempty"`
	Static bool   `json:"static,omitempty"`
	// Offset is that of an instance field, and Address that of a static one.
	Offset  int     `json:"offset"`
	Address Address `json:"address,omitempty"`
}

// tables is what never changes while a JVM runs.
type tables struct {
	module    *debugger.Module
	types     map[string]*Type
	fields    map[string]Field
	constants map[string]int64
	vtables   map[Address]string
	flags     map[string]flagPlaces
	plans     sync.Map // reflect.Type to *plan
}

// noTables are those of the zero Database, which describes nothing.
var noTables = &tables{}

// A Database is the VM's tables, with the memory to apply them to. It is safe for concurrent use.
type Database struct {
	*tables
	memory *debugger.Memory
	memo   sync.Map // reflect.Type to a function that returns one of it
}

// At returns the database for another moment of the same target.
func (db *Database) At(memory *debugger.Memory) *Database {
	return &Database{tables: cmp.Or(db.tables, noTables), memory: memory}
}

// Memory is the target's, at this database's moment.
func (db *Database) Memory() *debugger.Memory { return db.memory }

// Module is the library or program that holds the VM.
func (db *Database) Module() *debugger.Module { return db.module }

// Once builds the one T of this database's moment, or returns the one already built.
func Once[T any](db *Database, build func(*Database) (T, error)) (T, error) {
	key := reflect.TypeFor[T]()
	get, ok := db.memo.Load(key)
	if !ok {
		get, _ = db.memo.LoadOrStore(key, sync.OnceValues(func() (T, error) { return build(db) }))
	}
	return get.(func() (T, error))()
}

// Types lists every type by name.
func (db *Database) Types() []Type {
	var all []Type
	for _, name := range slices.Sorted(maps.Keys(db.types)) {
		all = append(all, *db.types[name])
	}
	return all
}

// Type finds a type, with or without its qualifiers.
func (db *Database) Type(name string) (Type, bool) {
	t, ok := db.types[name]
	if !ok {
		t, ok = db.types[unqualified(name)]
	}
	if !ok {
		return Type{}, false
	}
	return *t, true
}

func unqualified(name string) string {
	for _, qualifier := range []string{"const", "volatile"} {
		name = strings.TrimSuffix(strings.TrimPrefix(name, qualifier+" "), qualifier)
		name = strings.TrimSpace(name)
	}
	return name
}

// Lineage lists a type and then its superclasses, nearest first.
func (db *Database) Lineage(name string) []string {
	lineage := []string{name}
	for t := db.types[name]; t != nil && t.Super != "" && !slices.Contains(lineage, t.Super); t = db.types[t.Super] {
		lineage = append(lineage, t.Super)
	}
	return lineage
}

// Field finds a field by a name such as "JavaThread::_anchor._last_Java_sp",
// through superclasses and embedded structures.
func (db *Database) Field(name string) (Field, bool) {
	if field, ok := db.fields[name]; ok {
		return field, true
	}
	i := strings.LastIndex(name, "::")
	if i < 0 {
		return Field{}, false
	}
	owner, member := name[:i], name[i+2:]
	for _, t := range db.Lineage(owner) {
		if field, ok := db.fields[t+"::"+member]; ok {
			return field, true
		}
	}
	first, rest, nested := strings.Cut(member, ".")
	if !nested {
		return Field{}, false
	}
	outer, ok := db.Field(owner + "::" + first)
	if !ok {
		return Field{}, false
	}
	inner, ok := db.Field(unqualified(outer.Type) + "::" + rest)
	if outer.Static {
		inner.Static, inner.Address, inner.Offset = true, outer.Address.Plus(inner.Offset), 0
	} else {
		inner.Offset += outer.Offset
	}
	return inner, ok
}

// Width returns the size of a field, or 0 if the VM does not give its type.
func (db *Database) Width(field Field) int {
	if strings.HasSuffix(unqualified(field.Type), "*") {
		return debugger.WordSize
	}
	t, _ := db.Type(field.Type)
	return t.Size
}

// Signed reports whether a field is a signed integer.
func (db *Database) Signed(field Field) bool {
	t, _ := db.Type(field.Type)
	return t.integer && !t.unsigned
}

// Constant finds an integer constant.
func (db *Database) Constant(name string) (int64, bool) {
	value, ok := db.constants[name]
	return value, ok
}

// Constants returns every integer constant by name.
func (db *Database) Constants() map[string]int64 { return maps.Clone(db.constants) }

// Has reports whether the VM exports a field, constant or type. A layout is
// chosen by asking this, and never by the VM's version.
func (db *Database) Has(name string) bool {
	_, isField := db.Field(name)
	_, isConstant := db.constants[name]
	return isField || isConstant || db.types[name] != nil
}

// Require is for optional bindings of which one must be there. Its error names them.
func (db *Database) Require(alternatives ...string) error {
	if slices.ContainsFunc(alternatives, db.Has) {
		return nil
	}
	return missing(nil, strings.Join(alternatives, "|"))
}
