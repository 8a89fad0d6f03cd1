package oops

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// MetadataSize counts the bytes of a class's own structure, its constant pool and its methods.
// What the VM adds as the class runs, such as profiles and caches, is left out.
func (k *Klass) MetadataSize() (int, error) {
	sizes, err1 := types.Read[struct {
		_      types.Struct `vm:"InstanceKlass"`
		Header int          `vm:"sizeof InstanceKlass"`
		Method int          `vm:"sizeof Method"`
		Vtable int          `vm:"_vtable_len"`
		Itable int          `vm:"_itable_len"`
	}](k.u.DB, k.Address)
	pool, err2 := k.Constants()
	methods, err3 := k.Methods()
	if err := cmp.Or(err1, err2, err3); err != nil {
		return 0, err
	}
	// An entry of the pool has a word and a tag, and a method has a word in the class's array of them.
	size := sizes.Header + (sizes.Vtable+sizes.Itable)*debugger.WordSize + pool.HeaderSize + pool.Length*(debugger.WordSize+1)
	for _, m := range methods {
		size += sizes.Method + (m.Words+1)*debugger.WordSize
	}
	return size, nil
}
