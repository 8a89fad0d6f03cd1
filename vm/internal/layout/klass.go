package layout

import "unsafe"

// Metadata starts every class, method and constant pool.
type Metadata struct{ Vtable Address }

// A Symbol is a name in modified UTF-8.
type Symbol struct {
	_      uint32
	Length uint16  `vm:"_length"`
	Body   [2]byte `vm:"_body,u1"`
}

const symbolHeader = int(unsafe.Offsetof(Symbol{}.Body))

// SymbolSize returns the room that WriteSymbol needs.
func SymbolSize(text string) int { return AlignUp(symbolHeader+len(text), WordSize) }

// WriteSymbol makes a symbol at an address.
func WriteSymbol(at Address, text string) *Symbol {
	symbol := At[Symbol](at)
	symbol.Length = uint16(len(text))
	copy(at.Plus(symbolHeader).Bytes(len(text)), text)
	return symbol
}

// NewSymbol makes a symbol in an arena.
func NewSymbol(arena *Arena, text string) *Symbol {
	return WriteSymbol(arena.Allocate(SymbolSize(text)), text)
}

// A KlassKind tells the collector how to scan an object.
type KlassKind uint16

// The kinds, numbered as in HotSpot.
const (
	InstanceKind KlassKind = iota
	ReferenceKind
	MirrorKind
	ClassLoaderKind
	_
	TypeArrayKind
	ObjArrayKind
)

// A ReferenceType is the strength of a java.lang.ref.Reference.
type ReferenceType uint8

// The strengths.
const (
	NoReference ReferenceType = iota
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
)

// A ClassState is how far a class has come.
type ClassState uint8

// The states.
const (
	Allocated ClassState = iota
	Loaded
	Linked
	BeingInitialized
	FullyInitialized
	InitializationError
)

// AccessFlags are the flags of a class file.
type AccessFlags struct {
	Flags uint16 `vm:"_flags"`
}

// PrimarySupers is the depth to which a subclass test takes one comparison.
const PrimarySupers = 8

// SlowAllocation is set in the layout helper of a class whose instances need the runtime.
const SlowAllocation = 1

// A Klass is a class or an array type. Its virtual methods follow at VtableOffset.
type Klass struct {
	Metadata
	// LayoutHelper is the size of an instance, or negative for an array; see ArrayLayoutHelper.
	LayoutHelper int32       `vm:"_layout_helper"`
	Kind         KlassKind   `vm:"_kind"`
	Access       AccessFlags `vm:"_access_flags"`
	// SuperCheckOffset is where a subtype has a pointer to this class, or SecondaryCheck.
	SuperCheckOffset uint32 `vm:"_super_check_offset"`
	VtableLength     int32  `vm:"_vtable_len"`

	SecondaryCache Address
	Primary        [PrimarySupers]Address `vm:"_primary_supers[0],Klass*"`
	Secondary      *Array[Address]        `vm:"_secondary_supers,Array<Klass*>*"`
	Itable         Address                // ItableEntries, the last of them zero
	// References lists the offsets of an instance's reference fields, without a Reference's referent.
	References *Array[int32]

	Name       *Symbol          `vm:"_name"`
	Mirror     OopHandle        `vm:"_java_mirror"`
	Super      *Klass           `vm:"_super"`
	Subclass   *Klass           `vm:"_subklass"`
	Sibling    *Klass           `vm:"_next_sibling"`
	NextLink   *Klass           `vm:"_next_link"`
	LoaderData *ClassLoaderData `vm:"_class_loader_data"`
	Peer       unsafe.Pointer   // the runtime's side of the class
}

// SecondaryCheck marks a class that subtypes list in Secondary.
const SecondaryCheck = uint32(unsafe.Offsetof(Klass{}.SecondaryCache))

// VtableOffset is where the virtual methods of any class start.
const VtableOffset = Address(max(unsafe.Sizeof(InstanceKlass{}), unsafe.Sizeof(ObjArrayKlass{})))

// An ItableEntry points to a class's implementations of one interface's methods.
type ItableEntry struct{ Interface, Methods Address }

// An InstanceKlass is a class or an interface.
type InstanceKlass struct {
	Klass
	ArrayKlass       *Klass          `vm:"_array_klasses,ObjArrayKlass*"`
	Constants        *ConstantPool   `vm:"_constants"`
	Methods          *Array[Address] `vm:"_methods,Array<Method*>*"`
	Interfaces       *Array[Address] `vm:"_local_interfaces,Array<InstanceKlass*>*"`
	Fields           *Array[uint8]   `vm:"_fieldinfo_stream,Array<u1>*"`
	InitThread       *JavaThread     `vm:"_init_thread"`
	File             Address         `vm:"_class_file,u1*"`
	FileSize         int32           `vm:"_class_file_size"`
	FieldWords       int32           `vm:"_nonstatic_field_size"`
	StaticWords      int32           `vm:"_static_field_size"`
	StaticReferences uint16          `vm:"_static_oop_field_count"`
	State            ClassState      `vm:"_init_state,InstanceKlass::ClassState"`
	ReferenceType    ReferenceType   `vm:"_reference_type"`
}

// An ArrayKlass is an array type.
type ArrayKlass struct {
	Klass
	Dimension int32  `vm:"_dimension"`
	Higher    *Klass `vm:"_higher_dimension,ObjArrayKlass*"`
	Lower     *Klass `vm:"_lower_dimension,ArrayKlass*"`
}

// An ObjArrayKlass is the type of an array of references.
type ObjArrayKlass struct {
	ArrayKlass
	Element *Klass `vm:"_element_klass"`
	Bottom  *Klass `vm:"_bottom_klass"`
}

// Address returns where the class is.
func (k *Klass) Address() Address { return Address(unsafe.Pointer(k)) }

// Instance views a class that is no array type.
func (k *Klass) Instance() *InstanceKlass { return (*InstanceKlass)(unsafe.Pointer(k)) }

// Array views an array type. Element and Bottom are nil for an array of primitives.
func (k *Klass) Array() *ObjArrayKlass { return (*ObjArrayKlass)(unsafe.Pointer(k)) }

// VirtualMethods views the vtable.
func (k *Klass) VirtualMethods() []Address {
	return SliceAt[Address](k.Address()+VtableOffset, int(k.VtableLength))
}

// Basic types, numbered as the operand of newarray and beyond.
const (
	BooleanType = 4
	ObjectType  = 12
)

// ArrayLayoutHelper packs a tag, the header size, the element type and its size.
func ArrayLayoutHelper(elementType, elementShift uint8) int32 {
	tag := uint32(0xc0)
	if elementType == ObjectType {
		tag = 0x80
	}
	return int32(tag<<24 | ElementsOffset<<16 | uint32(elementType)<<8 | uint32(elementShift))
}

// ElementType returns the basic type of an array's elements.
func (k *Klass) ElementType() uint8 { return uint8(k.LayoutHelper >> 8) }

// ElementShift returns the logarithm of the size of an array's elements.
func (k *Klass) ElementShift() uint8 { return uint8(k.LayoutHelper) & 3 }

// ArraySize returns the bytes that an array takes.
func (k *Klass) ArraySize(length int) int {
	return (ElementsOffset + length<<(k.LayoutHelper&3) + WordSize - 1) &^ (WordSize - 1)
}

// InstanceSize returns the bytes that an instance takes.
func (k *Klass) InstanceSize() int { return int(k.LayoutHelper &^ SlowAllocation) }

// IsSurelySubtypeOf is the quick half of IsSubtypeOf.
func (k *Klass) IsSurelySubtypeOf(super *Klass) bool {
	return *(**Klass)(unsafe.Add(unsafe.Pointer(k), super.SuperCheckOffset)) == super
}

// IsSubtypeOf reports whether a value of this type is assignable to super.
func (k *Klass) IsSubtypeOf(super *Klass) bool {
	if k == super || k.IsSurelySubtypeOf(super) {
		return true
	}
	if super.SuperCheckOffset == SecondaryCheck {
		for _, candidate := range k.Secondary.Values() {
			if candidate == super.Address() {
				k.SecondaryCache = candidate
				return true
			}
		}
	}
	return false
}

// ClassLoaderData owns the classes that one loader defined.
type ClassLoaderData struct {
	Loader  OopHandle        `vm:"_class_loader"`
	Next    *ClassLoaderData `vm:"_next"`
	Klasses *Klass           `vm:"_klasses"`
	// Handles keep the loader, mirrors and resolved constants alive together.
	Handles   *HandleBlock `vm:"_handle_blocks"`
	ForHidden bool         `vm:"_has_class_mirror_holder"`
	Marked    bool
	Peer      unsafe.Pointer
}
