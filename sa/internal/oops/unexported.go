package oops

import (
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
func (o Object) identityHash() (int, error) {
	const lockBits, stackLocked, inflated, hashBits = 3, 0, 2, 1<<31 - 1
	mark, err := o.Klass.u.Memory.Pointer(o.Address)
	if state := mark & lockBits; err == nil && (state == stackLocked || state == inflated) {
		mark, err = o.Klass.u.Memory.Pointer(mark &^ lockBits)
	}
	return int(mark>>o.Klass.u.HashShift) & hashBits, err
}
