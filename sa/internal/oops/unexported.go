package oops

import (
	"cmp"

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
		values, arrayErr := u.Shorts(array)
		err = cmp.Or(err, pointerErr, arrayErr)
		return values
	}
	index, err := u.Memory.Uint(host, 2)
	if a.NestHost, a.NestMembers = int(index), shortsAt(members); a.Major >= sealedSince {
		a.Permitted = shortsAt(permitted)
	}
	return err
}

// IsOverpass reports whether the VM made the method up, to throw where default methods conflict.
func (m *Method) IsOverpass() bool { return m.Flags&0x40 != 0 }
