package oops

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// This file has what the type database does not say about classes and objects.

// isAnonymous reports whether Unsafe.defineAnonymousClass made the class, in the VMs that have it.
func (k *Klass) isAnonymous() bool {
	db := k.u.DB
	if k.IsArray() || db.Has("ClassLoaderData::_has_class_mirror_holder") {
		return false
	}
	// Where the flags are not exported, they lie just before the version.
	raw, err := types.Read[struct {
		_     types.Struct `vm:"InstanceKlass"`
		Flags uint16       `vm:"_misc_flags,optional"`
		Bit   uint16       `vm:"InstanceKlass::_misc_is_anonymous,optional"`
		Minor types.Place  `vm:"_minor_version"`
	}](db, k.Address)
	if err != nil || raw.Bit != 0 {
		return err == nil && raw.Flags&raw.Bit != 0
	}
	const anonymousBit = 1 << 3
	flags, err := k.u.Memory.Uint(Address(raw.Minor).Plus(-2), 2)
	return err == nil && flags&anonymousBit != 0
}

// identityHash reads the hash from the mark word, or from where a lock has displaced it to.
func (u *Universe) identityHash(object Address) (int, error) {
	const lockBits, stackLocked, inflated, hashBits = 3, 0, 2, 1<<31 - 1
	mark, err := u.Memory.Pointer(object)
	if state := mark & lockBits; err == nil && (state == stackLocked || state == inflated) {
		mark, err = u.Memory.Pointer(mark &^ lockBits)
	}
	return int(mark>>u.HashShift) & hashBits, err
}

// readNest reads the fields that follow the inner classes. Whoever uses them checks that each index is that of a class.
func (k *Klass) readNest(a *ClassAttributes) error {
	const nestsSince, sealedSince = 55, 61
	if a.Major < nestsSince {
		return nil
	}
	u := k.u
	raw, err := types.Read[struct {
		_         types.Struct `vm:"InstanceKlass"`
		Inner     types.Place  `vm:"_inner_classes"`
		OopCount  types.Place  `vm:"_static_oop_field_count"`
		HostIndex types.Place  `vm:"_nest_host_index,optional"`
	}](u.DB, k.Address)
	if err != nil {
		return err
	}
	members := Address(raw.Inner).Word(1)
	host, permitted := cmp.Or(Address(raw.HostIndex), Address(raw.OopCount).Plus(-4)), members.Word(2)
	// Before the class was repacked, the index lay among the pointers.
	if u.DB.Has("InstanceKlass::_source_file_name_index") {
		host = members.Word(1)
	}
	shortsAt := func(field Address) []uint16 {
		array, pointerErr := u.Memory.Pointer(field)
		values, arrayErr := u.shortArray(array)
		err = cmp.Or(err, pointerErr, arrayErr)
		return values
	}
	index, err := u.Memory.Uint(host, 2)
	if a.NestHost, a.NestMembers = int(index), shortsAt(members); a.Major >= sealedSince {
		a.Permitted = shortsAt(permitted)
	}
	return err
}

// A RecordComponent is an entry of the Record attribute. Its indexes are those of its field.
type RecordComponent struct {
	FieldIndexes
	Annotations, TypeAnnotations []byte
}

// RecordComponents returns those of a record class.
// Its error is of kind Unsupported unless they match the class's instance fields.
func (k *Klass) RecordComponents() ([]RecordComponent, error) {
	const wordsAfterInner = 4
	raw, err := types.Read[struct {
		Inner types.Place `vm:"InstanceKlass::_inner_classes"`
		Next  types.Place `vm:"InstanceKlass::_source_debug_extension"`
	}](k.u.DB, k.Address)
	place := Address(raw.Inner).Word(wordsAfterInner)
	array, arrayErr := k.u.Memory.Pointer(place)
	fields, fieldsErr := k.Fields()
	if err := cmp.Or(err, arrayErr, fieldsErr); err != nil {
		return nil, err
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Static() || f.Injected })
	if array == 0 || place.Word(1) != Address(raw.Next) {
		return nil, errUnknownRecord
	}
	components, err := readEach(k.u, array, func(addr Address) (RecordComponent, error) {
		return k.u.recordComponent(addr, fields)
	})
	if err == nil && len(components) != len(fields) {
		return nil, errUnknownRecord
	}
	return components, err
}

var errUnknownRecord = debugger.Errorf(debugger.Unsupported, "the JVM's copy of it does not match the class's fields")

// recordComponent reads two pointers to annotations, the indexes of the name and the descriptor, and
// that of the generic signature, which in some VMs follows a count of attributes.
func (u *Universe) recordComponent(addr Address, fields []Field) (RecordComponent, error) {
	words, err := u.Memory.Pointers(addr, 3)
	if err != nil {
		return RecordComponent{}, err
	}
	index := func(i int) int { return int(uint16(words[2] >> (16 * i))) }
	i := slices.IndexFunc(fields, func(f Field) bool {
		return f.Indexes.Name == index(0) && f.Indexes.Descriptor == index(1) &&
			(f.Indexes.Generic == index(3) || f.Indexes.Generic == index(2) && index(3) == 0)
	})
	if i < 0 {
		return RecordComponent{}, errUnknownRecord
	}
	annotations, err := u.metaArray(words[0], 1)
	typeAnnotations, typeErr := u.metaArray(words[1], 1)
	return RecordComponent{fields[i].Indexes, annotations, typeAnnotations}, cmp.Or(err, typeErr)
}

// IsOverpass reports whether the VM made the method up, to throw where default methods conflict. Such a one is synthetic too.
func (m *Method) IsOverpass() bool {
	const overpass = 0x40
	return m.Flags&overpass != 0 && m.Access.Has(AccSynthetic)
}
