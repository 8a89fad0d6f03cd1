package classfile

import (
	"encoding/binary"
	"fmt"
)

const magic = 0xcafebabe

// Options say how to parse.
type Options struct {
	// Name is the class that the caller expects, for use in messages.
	Name string
	// Trusted skips the checks of names, descriptors, flags and debug tables.
	// Lengths and constant pool indexes are checked all the same.
	Trusted bool
	// Preview admits classes that use the preview features of Java 25.
	Preview bool
}

// Parse reads a class file. Its error is always an *Error.
func Parse(data []byte, options Options) (class *Class, err error) {
	p := parser{rest: data, class: &Class{Pool: Pool{data: data}}, Options: options}
	p.pool = &p.class.Pool
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *Error:
			class, err = nil, problem
		default:
			panic(problem)
		}
	}()
	p.parseClass()
	return p.class, nil
}

// A parser reports a problem by panicking with an *Error, which Parse recovers.
type parser struct {
	Options
	rest  []byte
	class *Class
	pool  *Pool

	bootstrapsNeeded int
	moduleConstant   bool
}

func (p *parser) displayName() string {
	if p.Name == "" {
		return "<Unknown>"
	}
	return p.Name
}

func (p *parser) fail(format string, args ...any) {
	panic(&Error{ClassFormatError, fmt.Sprintf(format, args...) + " in class file " + p.displayName()})
}

func (p *parser) bytes(n int) []byte {
	if n > len(p.rest) {
		panic(&Error{ClassFormatError, "Truncated class file"})
	}
	taken := p.rest[:n:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) u2() uint16 { return binary.BigEndian.Uint16(p.bytes(2)) }
func (p *parser) u4() uint32 { return binary.BigEndian.Uint32(p.bytes(4)) }

// count reads the length of a table, and makes sure that the input can hold it
// before anything is allocated for it.
func (p *parser) count(minEntrySize int) int {
	n := int(p.u2())
	if n*minEntrySize > len(p.rest) {
		p.bytes(n * minEntrySize)
	}
	return n
}

func (p *parser) expect(i Index, tag Tag, what string) Index {
	if p.pool.Tag(i) != tag {
		p.fail("Invalid constant pool index %d for %s", i, what)
	}
	return i
}

func (p *parser) index(tag Tag, what string) Index { return p.expect(Index(p.u2()), tag, what) }

func (p *parser) optionalIndex(tag Tag, what string) Index {
	i := Index(p.u2())
	if i != 0 {
		p.expect(i, tag, what)
	}
	return i
}

func (p *parser) classList(what string) []Index {
	list := make([]Index, p.count(2))
	for i := range list {
		list[i] = p.index(TagClass, what)
	}
	return list
}

func (p *parser) parseClass() {
	c := p.class
	if found := p.u4(); found != magic {
		p.fail("Incompatible magic value %d", found)
	}
	c.Minor, c.Major = p.u2(), p.u2()
	p.checkVersion()
	p.parsePool()
	c.Flags = p.classFlags(classFlags)
	if p.moduleConstant {
		p.fail("Module or package constant")
	}
	p.parseHierarchy()
	c.Fields = make([]Field, p.count(8))
	for i := range c.Fields {
		p.parseField(&c.Fields[i])
	}
	c.Methods = make([]Method, p.count(8))
	for i := range c.Methods {
		p.parseMethod(&c.Methods[i])
	}
	p.parseClassAttributes()
	if len(p.rest) > 0 {
		panic(&Error{ClassFormatError, "Extra bytes at the end of class file " + p.displayName()})
	}
	if !p.Trusted {
		p.checkDuplicates()
	}
}

func (p *parser) checkVersion() {
	major, minor := p.class.Major, p.class.Minor
	refuse := func(format string, args ...any) {
		panic(&Error{UnsupportedClassVersionError, fmt.Sprintf(format, args...)})
	}
	switch name := p.displayName(); {
	case major < Java1:
		refuse("%s (class file version %d.%d) was compiled with an invalid major version", name, major, minor)
	case major > Java25:
		refuse("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", name, major, minor, Java25)
	case major < Java12 || minor == 0:
	case minor != PreviewMinor:
		refuse("%s (class file version %d.%d) was compiled with an invalid non-zero minor version", name, major, minor)
	case major != Java25:
		refuse("%s (class file version %d.%d) needs the preview features of another release; "+
			"those of version %d.%d are supported",
			name, major, minor, Java25, PreviewMinor)
	case !p.Preview:
		refuse("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'",
			name, major, minor)
	}
}

// classFlags reads the flags of the class or of an inner class.
func (p *parser) classFlags(known Flags) Flags {
	flags := Flags(p.u2())
	if flags.Has(Module) && p.class.Major >= Java9 {
		panic(&Error{NoClassDefFoundError, p.displayName() + " is not a class because access_flag ACC_MODULE is set"})
	}
	flags &= known
	if flags.Has(Interface) && p.class.Major < Java6 {
		flags |= Abstract // old compilers left it out
	}
	if !p.Trusted && !validClassFlags(flags, p.class.Major) {
		p.fail("Illegal class modifiers %#x", flags)
	}
	return flags
}

func (p *parser) parseHierarchy() {
	c := p.class
	notArray := func(i Index, what string) string {
		name := p.pool.ClassName(i)
		if name == "" || name[0] == '[' {
			p.fail("Bad %s name", what)
		}
		return name
	}
	c.This = p.index(TagClass, "this class")
	c.Name = notArray(c.This, "class")
	if p.Name == "" {
		p.Name = c.Name
	}
	if c.Super = p.optionalIndex(TagClass, "the superclass"); c.Super != 0 {
		c.SuperName = notArray(c.Super, "superclass")
	} else if c.Name != ObjectClass {
		p.fail("Invalid superclass index 0")
	}
	if c.Flags.Has(Interface) && c.SuperName != ObjectClass {
		p.fail("Interfaces must have java.lang.Object as superclass")
	}
	c.Interfaces = p.classList("an interface")
	for _, i := range c.Interfaces {
		notArray(i, "interface")
	}
}
