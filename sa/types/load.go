package types

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// maxRows is far above the thousand or so rows of a real table.
const maxRows = 50_000

// Load finds the JVM in a target and reads its tables. The target need not be stopped.
func Load(ctx context.Context, target debugger.Target) (*Database, error) {
	memory := target.Memory(ctx)
	module, err := Find(target, memory)
	if err != nil {
		return nil, err
	}
	db := &Database{memory: memory, tables: &tables{
		module: module, types: map[string]*Type{}, fields: map[string]Field{}, constants: map[string]int64{},
	}}
	// The symbols come from a file, and take as long as all the rest.
	vtables := make(chan map[Address]string, 1)
	go func() { vtables <- readVtables(target, module) }()
	defer func() { db.vtables = <-vtables }()
	for _, load := range []func() error{db.loadTypes, db.loadFields, db.loadConstants, db.loadFlags} {
		if err := load(); err != nil {
			return nil, fmt.Errorf("cannot read the JVM's type database: %w", err)
		}
	}
	return db, nil
}

// Find returns the module that exports the tables: libjvm, or a program with the VM linked in.
func Find(target debugger.Target, memory *debugger.Memory) (*debugger.Module, error) {
	mappings, err := target.Mappings()
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Clone(mappings), func(m debugger.Mapping) bool { return m.Offset != 0 || m.File() == "" })
	if slices.ContainsFunc(files, func(m debugger.Mapping) bool { return strings.HasPrefix(path.Base(m.File()), "libj9vm") }) {
		return nil, debugger.Errorf(debugger.Unsupported,
			"this is an OpenJ9 JVM, and sa reads HotSpot; try OpenJ9's jdmpview, or kill -3 for a javacore")
	}
	isLibjvm := func(m debugger.Mapping) bool { return path.Base(m.File()) == "libjvm.so" }
	if i := slices.IndexFunc(files, isLibjvm); i >= 0 {
		files[0], files[i] = files[i], files[0]
	}
	var problem error
	for _, m := range files {
		module, err := debugger.OpenModule(memory, m)
		if err == nil {
			_, err = module.Lookup("gHotSpotVMStructs")
		}
		switch kind := debugger.KindOf(err); {
		case err == nil:
			return module, nil
		case kind == debugger.Permission || kind == debugger.Interrupted:
			return nil, err
		case isLibjvm(m) && problem == nil:
			problem = fmt.Errorf("cannot read the JVM's library: %w", err)
		}
	}
	if problem != nil {
		return nil, problem
	}
	program := "it maps no files"
	if len(files) > 0 {
		program = fmt.Sprintf("it is %q, and has no libjvm.so", files[0].File())
	}
	if target.Live() {
		return nil, debugger.Errorf(debugger.NotAJVM, "process %d is not a JVM: %s; `sa ps` lists the JVMs here",
			target.PID(), program)
	}
	return nil, debugger.Errorf(debugger.NotAJVM, "this is not the core of a JVM: %s; try gdb", program)
}

// A row is one entry of a table. The first failed read sticks, and ends the table.
type row struct {
	memory  *debugger.Memory
	start   Address
	columns map[string]int
	err     error
}

func (r *row) number(column string, width int) int {
	n, err := r.memory.Int(r.start.Plus(r.columns[column]), width)
	if r.err == nil {
		r.err = err
	}
	return n
}

func (r *row) text(column string) (text string) {
	if pointer := Address(r.number(column, 8)); pointer != 0 && r.err == nil {
		text, r.err = r.memory.CString(pointer)
	}
	return text
}

// eachRow walks gHotSpotVM<table>s, which ends where the first column is null.
func (db *Database) eachRow(table string, columns []string, visit func(*row)) error {
	r := row{memory: db.memory, columns: map[string]int{}}
	variable := func(suffix string) (value int) {
		var addr Address
		if r.err == nil {
			addr, r.err = db.module.Lookup("gHotSpotVM" + table + suffix)
		}
		if r.err == nil {
			value, r.err = db.memory.Int(addr, 8)
		}
		return value
	}
	r.start = Address(variable("s"))
	stride := variable("EntryArrayStride")
	for _, column := range columns {
		r.columns[column] = variable("Entry" + column + "Offset")
	}
	if r.err == nil && (r.start == 0 || stride == 0) {
		return debugger.Errorf(debugger.Unsupported, "the JVM is still starting; try again")
	}
	for range maxRows {
		if r.number(columns[0], 8) == 0 || r.err != nil {
			return r.err
		}
		visit(&r)
		r.start = r.start.Plus(stride)
	}
	return debugger.Errorf(debugger.Corrupt, "the table gHotSpotVM%ss does not end", table)
}

func (db *Database) loadTypes() error {
	return db.eachRow("Type", []string{"TypeName", "SuperclassName", "IsIntegerType", "IsUnsigned", "Size"}, func(r *row) {
		t := &Type{
			Name: r.text("TypeName"), Super: r.text("SuperclassName"), Size: r.number("Size", 8),
			integer: r.number("IsIntegerType", 4) != 0, unsigned: r.number("IsUnsigned", 4) != 0,
		}
		db.types[t.Name] = t
	})
}

func (db *Database) loadFields() error {
	return db.eachRow("Struct", []string{"TypeName", "FieldName", "TypeString", "IsStatic", "Offset", "Address"}, func(r *row) {
		owner := r.text("TypeName")
		field := Field{Name: r.text("FieldName"), Type: r.text("TypeString"), Static: r.number("IsStatic", 4) != 0}
		if field.Static {
			field.Address = Address(r.number("Address", 8))
		} else {
			field.Offset = r.number("Offset", 8)
		}
		if db.types[owner] == nil {
			db.types[owner] = &Type{Name: owner}
		}
		db.types[owner].Fields = append(db.types[owner].Fields, field)
		db.fields[owner+"::"+field.Name] = field
	})
}

func (db *Database) loadConstants() error {
	for table, width := range map[string]int{"IntConstant": 4, "LongConstant": 8} {
		err := db.eachRow(table, []string{"Name", "Value"}, func(r *row) {
			db.constants[r.text("Name")] = int64(r.number("Value", width))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
