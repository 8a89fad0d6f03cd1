package oops

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

// ClassAttributes are the parts of a class that matter only for writing its class file again.
// The numbers are indexes into its constant pool, or 0.
type ClassAttributes struct {
	Major, Minor, Generic, SourceFile, NestHost int
	// InnerClasses has four numbers for each, and then two for an enclosing method.
	InnerClasses, NestMembers, Permitted []uint16
	Annotations, TypeAnnotations         []byte
	// FieldAnnotations and FieldTypeAnnotations are in the order of the fields, if any field has them.
	FieldAnnotations, FieldTypeAnnotations [][]byte
}

// Attributes reads the parts of the class that only its class file needs.
func (k *Klass) Attributes() (ClassAttributes, error) {
	pool, err := k.Constants()
	if err != nil {
		return ClassAttributes{}, err
	}
	u, holder := k.u, k.Address
	if u.DB.Has("ConstantPool::_major_version") {
		holder = pool.Address
	}
	indexes, err1 := types.Read[struct {
		_          types.Struct `vm:"ConstantPool|InstanceKlass"`
		Major      int          `vm:"_major_version"`
		Minor      int          `vm:"_minor_version"`
		Generic    int          `vm:"_generic_signature_index"`
		SourceFile int          `vm:"_source_file_name_index"`
	}](u.DB, holder)
	class, err2 := types.Read[struct {
		Inner       Address `vm:"InstanceKlass::_inner_classes"`
		Annotations Address `vm:"InstanceKlass::_annotations"`
	}](u.DB, k.Address)
	a := ClassAttributes{Major: indexes.Major, Minor: indexes.Minor, Generic: indexes.Generic, SourceFile: indexes.SourceFile}
	a.InnerClasses, err = u.shortArray(class.Inner)
	// A VM with value classes marks all others as having identity, which only a preview class file may say.
	const identity, preview = 0x20, 0xffff
	for flags := 3; u.valueClasses && a.Minor != preview && flags < len(a.InnerClasses); flags += 4 {
		a.InnerClasses[flags] &^= identity
	}
	err = cmp.Or(err1, err2, err, k.readNest(&a), u.readAnnotations(class.Annotations, &a))
	return a, err
}

// readAnnotations reads four pointers, whose order only the newest VMs export.
func (u *Universe) readAnnotations(addr Address, a *ClassAttributes) error {
	if addr == 0 {
		return nil
	}
	arrays, err := u.Memory.Pointers(addr, 4)
	if err != nil {
		return err
	}
	bytes := func(array Address) ([]byte, error) { return u.metaArray(array, 1) }
	var errs [4]error
	a.Annotations, errs[0] = bytes(arrays[0])
	a.FieldAnnotations, errs[1] = readEach(u, arrays[1], bytes)
	a.TypeAnnotations, errs[2] = bytes(arrays[2])
	a.FieldTypeAnnotations, errs[3] = readEach(u, arrays[3], bytes)
	return cmp.Or(errs[:]...)
}

// DebugExtension returns the class's map to sources in other languages (JSR 45), or "".
// HotSpot keeps one only if an agent has asked to (ClassFileParser::parse_classfile_source_debug_extension_attribute).
func (k *Klass) DebugExtension() (string, error) {
	raw, err := types.Read[struct {
		_    types.Struct `vm:"InstanceKlass"`
		Text Address      `vm:"_source_debug_extension,optional"`
	}](k.u.DB, k.Address)
	if raw.Text == 0 {
		return "", err
	}
	text, err := k.u.Memory.CString(raw.Text)
	return FromModifiedUTF8([]byte(text)), err
}

// Modifiers are as Class.getModifiers gives them. Those of a nested class differ from its access flags.
func (k *Klass) Modifiers() (AccessFlags, error) {
	if k.u.DB.Has("Klass::_modifier_flags") {
		raw, err := types.Read[struct {
			_     types.Struct `vm:"Klass"`
			Flags uint16       `vm:"_modifier_flags,optional"`
		}](k.u.DB, k.Address)
		return AccessFlags(raw.Flags), err
	}
	mirror, err := k.Mirror()
	if err != nil {
		return 0, err
	}
	flags, err := mirror.Get("modifiers").Int()
	return AccessFlags(flags), err
}

// StackMap returns the body of the method's StackMapTable attribute.
func (m *Method) StackMap() ([]byte, error) {
	raw, err := types.Read[struct {
		Data Address `vm:"ConstMethod::_stackmap_data"`
	}](m.Pool.u.DB, m.constAddress)
	if err != nil {
		return nil, err
	}
	return m.Pool.u.metaArray(raw.Data, 1)
}

// KeepsClassFiles reports whether the VM has each class's file as it was loaded, as this project's own does.
func (u *Universe) KeepsClassFiles() bool { return u.DB.Has("InstanceKlass::_class_file") }

// KeptFile returns that file.
func (k *Klass) KeptFile() ([]byte, error) {
	file, err := types.Read[struct {
		Start Address `vm:"InstanceKlass::_class_file"`
		Size  int     `vm:"InstanceKlass::_class_file_size"`
	}](k.u.DB, k.Address)
	if err != nil {
		return nil, err
	}
	if file.Size <= 0 {
		return nil, corrupt("the class file of %s cannot have %d bytes", k.Name, file.Size)
	}
	return k.u.Memory.Bytes(file.Start, file.Size)
}
