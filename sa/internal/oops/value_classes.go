package oops

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// This file has what value classes (JEP 401) change in a VM, even while the preview is off.

// HasValueClasses reports whether the VM is such a one.
func HasValueClasses(db *types.Database) bool { return db.Has("ValueKlass") }

// There, a type such as String[] has one class without a layout, which its mirror leads to, and below that one class
// for each way to store the elements. The class for plain references is taken to be the same as the first.
type arrayKinds struct {
	Kind       int `vm:"Klass::_kind"`
	General    int `vm:"Klass::KlassKind::ObjArrayKlassKind"`
	References int `vm:"Klass::KlassKind::RefArrayKlassKind"`
	Flat       int `vm:"Klass::KlassKind::FlatArrayKlassKind"`
}

var errFlat = debugger.Errorf(debugger.Unsupported, "sa cannot read flattened value objects, which are a preview feature")

// generalArray returns the class that stands for the one at addr, if that is another. It gives a general one a layout.
func (u *Universe) generalArray(addr Address, raw *klass) (Address, error) {
	if !u.valueClasses {
		return 0, nil
	}
	switch kinds, err := types.Read[arrayKinds](u.DB, addr); {
	case err != nil:
		return 0, err
	case kinds.Kind == kinds.Flat:
		return 0, errFlat
	case kinds.Kind == kinds.References:
		return raw.Super, nil
	case kinds.Kind == kinds.General:
		const arrayTag, referenceCode = -1 << 31, 12
		base := int(Address(u.HeaderSize + 4).AlignUp(u.RefSize))
		raw.LayoutHelper = int32(arrayTag | base<<16 | referenceCode<<8 | (u.RefSize/4 + 1))
	}
	return 0, nil
}
