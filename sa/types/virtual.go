package types

import (
	"cmp"
	"runtime/debug"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

const (
	vtablePrefix = "_ZTV"
	// vtableHeader is the offset-to-top and type-info words, which an object's pointer skips.
	vtableHeader = 2 * debugger.WordSize
)

func readVtables(target debugger.Target, module *debugger.Module) (vtables map[Address]string) {
	// A file that shrinks while it is mapped is as good as missing.
	debug.SetPanicOnFault(true)
	defer func() { _ = recover() }()
	// A missing, replaced or stripped library leaves the vtables unnamed, which is provided for.
	symbols, _ := module.DataSymbols(target, vtablePrefix)
	vtables = make(map[Address]string, len(symbols))
	for symbol, addr := range symbols {
		mangled := strings.TrimPrefix(symbol, vtablePrefix)
		name := strings.TrimLeft(mangled, "0123456789")
		if mangled == strconv.Itoa(len(name))+name {
			vtables[addr+vtableHeader] = name
		}
	}
	return vtables
}

// DynamicType names the C++ class of the object at addr. It returns "" where
// the VM's symbol table is not at hand, or the object has no vtable.
func (db *Database) DynamicType(addr Address) (string, error) {
	vtable, err := db.memory.Pointer(addr)
	return db.vtables[vtable], err
}

// An Instance is a C++ object in the target.
type Instance struct {
	Address Address
	// Type is the VM's own name for its most derived class.
	Type string
}

// A VirtualConstructor turns an address into the Go value that is mapped to its dynamic C++ type.
type VirtualConstructor[T any] struct {
	db       *Database
	base     string
	builders map[string]func(Instance) (T, error)
	learned  map[Address]string
}

// NewVirtualConstructor starts a constructor for the subclasses of base. Those
// that get no mapping of their own are built as a base.
func NewVirtualConstructor[T any](db *Database, base string, build func(Instance) (T, error)) *VirtualConstructor[T] {
	return &VirtualConstructor[T]{
		db: db, base: base,
		builders: map[string]func(Instance) (T, error){base: build},
		learned:  map[Address]string{},
	}
}

// Map says how to build a C++ type, and its subclasses unless they are mapped too.
func (c *VirtualConstructor[T]) Map(typeName string, build func(Instance) (T, error)) {
	c.builders[typeName] = build
}

// Learn names the type of every object that shares its vtable with the one at
// example. It stands in for a missing symbol, and yields to one that is there.
func (c *VirtualConstructor[T]) Learn(example Address, typeName string) error {
	vtable, err := c.db.memory.Pointer(example)
	if err == nil && c.learned[vtable] == "" {
		c.learned[vtable] = typeName
	}
	return err
}

// Construct builds the object at addr.
func (c *VirtualConstructor[T]) Construct(addr Address) (T, error) {
	vtable, err := c.db.memory.Pointer(addr)
	if err != nil {
		var none T
		return none, err
	}
	instance := Instance{Address: addr, Type: cmp.Or(c.db.vtables[vtable], c.learned[vtable], c.base)}
	for _, name := range c.db.Lineage(instance.Type) {
		if build := c.builders[name]; build != nil {
			return build(instance)
		}
	}
	return c.builders[c.base](instance)
}
