package oops

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// maxInheritanceDepth ends a chain of superclasses that loops.
const maxInheritanceDepth = 4096

// A Klass is the VM's description of a class, an interface or an array type.
type Klass struct {
	Address Address
	// Name is as Class.getName gives it.
	Name string
	// Super is nil for java.lang.Object.
	Super *Klass
	Shape
	// Index is small, and different for each class of a universe.
	Index int

	u      *Universe
	raw    klass
	fields func() ([]Field, error)
	module func() (Module, error)
	refs   func() (RefLayout, error)
}

type klass struct {
	_            types.Struct `vm:"Klass"`
	LayoutHelper int32        `vm:"_layout_helper"`
	Name         Address      `vm:"_name"`
	Super        Address      `vm:"_super"`
	Mirror       Address      `vm:"_java_mirror"`
	Subklass     Address      `vm:"_subklass,optional"`
	NextSibling  Address      `vm:"_next_sibling,optional"`
}

// Shape is what it takes to find the size of an instance.
type Shape struct {
	// Element is the type of an array's elements, and 0 for other classes.
	Element BasicType
	// Base is the size of an instance, or the offset of an array's first element.
	Base int
	// ElementShift is the logarithm of an element's size.
	ElementShift uint8
	Variable     Variability
}

// Variability marks the two classes whose instances differ in size.
type Variability uint8

// The ways that an instance can be larger than its class says.
const (
	Fixed      Variability = iota
	Mirror                 // a java.lang.Class ends in its class's static fields
	StackChunk             // a stack chunk ends in a virtual thread's frames
)

// Klass reads the class at addr.
func (u *Universe) Klass(addr Address) (*Klass, error) { return u.klassAtDepth(addr, 0) }

func (u *Universe) klassAtDepth(addr Address, depth int) (*Klass, error) {
	return u.klasses.get(addr, func(addr Address) (*Klass, error) {
		if addr == 0 || addr%debugger.WordSize != 0 || depth > maxInheritanceDepth {
			return nil, corrupt("%v is not a class", addr)
		}
		raw, err := types.Read[klass](u.DB, addr)
		if err != nil {
			return nil, err
		}
		if general, err := u.generalArray(addr, &raw); err != nil {
			return nil, err
		} else if general != 0 {
			return u.klassAtDepth(general, depth+1)
		}
		k := &Klass{Address: addr, u: u, raw: raw}
		k.fields, k.module = sync.OnceValues(k.readFields), sync.OnceValues(k.readModule)
		k.refs = sync.OnceValues(k.readRefLayout)
		name, err := u.Symbol(raw.Name)
		if err != nil {
			return nil, err
		}
		var valid bool
		if k.Shape, valid = u.shapeOf(raw.LayoutHelper, name); !valid || name == "" ||
			(raw.Super == 0) != (name == "java/lang/Object") {
			return nil, corrupt("%v is not a class", addr)
		}
		if raw.Super != 0 {
			if k.Super, err = u.klassAtDepth(raw.Super, depth+1); err != nil {
				return nil, err
			}
		}
		k.Name, k.Index = k.externalName(name), int(u.klassCount.Add(1))
		return k, nil
	})
}

// shapeOf decodes a layout helper: a size with a flag in its lowest bit, or for an array four packed bytes.
func (l *Layout) shapeOf(helper int32, name string) (shape Shape, valid bool) {
	if helper < 0 {
		shape = Shape{Element: byCode[byte(helper>>8)], Base: int(helper >> 16 & 0xff), ElementShift: uint8(helper)}
		// Some releases name their filler array as if it were a class.
		named := strings.HasPrefix(name, "[") || strings.HasPrefix(name, "L")
		return shape, shape.Element != 0 && 1<<shape.ElementShift == l.SizeOf(shape.Element) &&
			shape.Base >= l.HeaderSize+4 && named
	}
	shape.Base = int(helper &^ 7)
	switch name {
	case "java/lang/Class":
		shape.Variable = Mirror
	case "jdk/internal/vm/StackChunk":
		shape.Variable = StackChunk
	}
	return shape, shape.Base >= l.HeaderSize && shape.Base < 1<<20
}

// hiddenSuffix is what the VM appends to the name of a hidden class. That of an archived one is shorter.
var hiddenSuffix = regexp.MustCompile(`\+(0x[0-9a-f]{8,16};?)$`)

func externalName(internal string) string {
	name := strings.ReplaceAll(internal, "/", ".")
	if strings.Contains(name, "+0x") {
		return hiddenSuffix.ReplaceAllString(name, "/$1")
	}
	return name
}

func (k *Klass) externalName(internal string) string {
	name := externalName(internal)
	if strings.Contains(internal, "+0x") || !k.isAnonymous() {
		return name
	}
	// The forerunner of hidden classes was told apart by its address, and at first by its mirror's hash.
	if k.u.mirrorHandles {
		return fmt.Sprintf("%s/%v", name, k.Address)
	}
	// The mirror is not read as an object, which would ask for its class, and that may be this one.
	if hash, err := k.u.identityHash(k.raw.Mirror); err == nil {
		return fmt.Sprintf("%s/%d", name, hash)
	}
	return name
}

// NameSymbol returns the address of the class's name.
func (k *Klass) NameSymbol() Address { return k.raw.Name }

// NameBytes returns the name as the VM has it, with slashes and in modified UTF-8.
func (k *Klass) NameBytes() ([]byte, error) { return k.u.SymbolBytes(k.raw.Name) }

// IsHidden reports whether the class has no name that a loader knows, like that of a lambda.
func (k *Klass) IsHidden() bool { return strings.Contains(k.Name, "/") }

// IsLive is false for a class that has been unloaded, or that is archived and not loaded yet.
func (k *Klass) IsLive() (bool, error) {
	mirror, err := k.Mirror()
	if debugger.KindOf(err) == debugger.Interrupted {
		return false, err
	}
	mirrored, _ := mirror.Mirrored() // what is left of an unloaded class leads anywhere
	return mirrored == k, nil
}

// IsArray reports whether this is an array type.
func (k *Klass) IsArray() bool { return k.Element != 0 }

// Access returns the class's access flags. An array type has none.
func (k *Klass) Access() (AccessFlags, error) {
	if k.IsArray() {
		return 0, nil
	}
	if k.u.Store != nil {
		return 0, errNotStored
	}
	raw, err := types.Read[struct {
		Flags uint16 `vm:"InstanceKlass::_access_flags"`
	}](k.u.DB, k.Address)
	return AccessFlags(raw.Flags), err
}

// Extends reports whether the class, or a superclass, has a name.
func (k *Klass) Extends(name string) bool {
	for ; k != nil; k = k.Super {
		if k.Name == name {
			return true
		}
	}
	return false
}

// Mirror returns the class's java.lang.Class object. It is null while the class is being loaded.
func (k *Klass) Mirror() (Object, error) { return k.u.backing.mirror(k) }

// IsStored reports whether the class is from a heap dump.
func (k *Klass) IsStored() bool { return k.u.Store != nil }
