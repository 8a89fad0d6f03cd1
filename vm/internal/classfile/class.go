// Package classfile parses class files up to version 69, the format of Java 25.
//
// Parsing copies nothing: strings and byte slices in the result point into the
// input, which must stay unchanged. Strings are in modified UTF-8, and class
// names are in internal form, such as java/lang/String.
package classfile

// Major versions at which the format's rules change.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java25 = 69
)

// PreviewMinor is the minor version of a class that needs preview features.
const PreviewMinor = 0xffff

// Names that the format gives a meaning.
const (
	ObjectClass     = "java/lang/Object"
	ConstructorName = "<init>"
	InitializerName = "<clinit>"
)

// A Class is one parsed class file. An Index of 0 stands for an absent entry.
type Class struct {
	Major, Minor uint16
	Pool         Pool
	Flags        Flags
	Name         string
	SuperName    string // empty for java/lang/Object
	This, Super  Index
	Interfaces   []Index
	Fields       []Field
	Methods      []Method

	Metadata
	SourceFile           Index
	SourceDebugExtension []byte
	InnerClasses         []InnerClass
	EnclosingClass       Index
	EnclosingMethod      Index // a NameAndType
	NestHost             Index
	NestMembers          []Index
	PermittedSubclasses  []Index           // nil unless the class is sealed
	Record               []RecordComponent // nil without a Record attribute
	Bootstraps           []Bootstrap
}

// Bytes returns the class file.
func (c *Class) Bytes() []byte { return c.Pool.data }

// Metadata is what reflection reads of any declaration. Annotations are the
// bodies of the RuntimeVisible attributes, or nil.
type Metadata struct {
	Signature       Index
	Annotations     Annotations
	TypeAnnotations []byte
}

// A Member is what fields and methods have in common.
type Member struct {
	Flags                      Flags
	NameIndex, DescriptorIndex Index
	Name, Descriptor           string
	Metadata
}

// A Field is a declared field.
type Field struct {
	Member
	ConstantValue Index // only for a static field
}

// A Method is a declared method.
type Method struct {
	Member
	Code                 Code // empty for an abstract or native method
	Exceptions           []Index
	Parameters           []Parameter // nil without a MethodParameters attribute
	ParameterAnnotations []byte
	AnnotationDefault    []byte
}

// A Parameter is an entry of MethodParameters. Reflection validates it.
type Parameter struct {
	Name  Index
	Flags Flags
}

// An InnerClass is an entry of InnerClasses.
type InnerClass struct {
	Inner, Outer, Name Index
	Flags              Flags
}

// A RecordComponent is an entry of the Record attribute.
type RecordComponent struct {
	Name, Descriptor Index
	Metadata
}

// A Bootstrap is a bootstrap method handle with its static arguments.
type Bootstrap struct {
	Method    Index
	Arguments []Index
}

// Flags are access and property flags.
type Flags uint16

// The flags. Some bits mean different things for classes, fields and methods.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Super        Flags = 0x0020
	Synchronized Flags = 0x0020
	Volatile     Flags = 0x0040
	Bridge       Flags = 0x0040
	Transient    Flags = 0x0080
	Varargs      Flags = 0x0080
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000

	classFlags  = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerFlags  = classFlags | Private | Protected | Static
	fieldFlags  = Public | Private | Protected | Static | Final | Volatile | Transient | Synthetic | Enum
	methodFlags = Public | Private | Protected | Static | Final | Synchronized |
		Bridge | Varargs | Native | Abstract | Strict | Synthetic
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }
