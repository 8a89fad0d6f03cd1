package oops

import (
	"cmp"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A CacheTable is one of the lists that linked code refers to, in place of the constant pool.
type CacheTable string

// The tables. Older VMs have one list for the first three.
const (
	FieldEntries   CacheTable = "Field"
	MethodEntries  CacheTable = "Method"
	IndyEntries    CacheTable = "Indy"
	ObjectConstant CacheTable = "Object"
)

// Uncached returns the constant pool index that an entry of a table was made from.
func (p *ConstantPool) Uncached(table CacheTable, index int) (int, error) {
	db, entry := p.u.DB, "Resolved"+string(table)+"Entry"
	if table == ObjectConstant {
		return p.uncachedObject(index)
	}
	start := p.Cache
	array, separate := db.Field("ConstantPoolCache::_resolved_" + strings.ToLower(string(table)) + "_entries")
	field, _ := db.Field(entry + "::_cpool_index")
	if separate {
		var err error
		if start, err = p.u.Memory.Pointer(p.Cache.Plus(array.Offset)); err != nil {
			return 0, err
		}
		data, _ := db.Field("Array<" + entry + ">::_data")
		start = start.Plus(data.Offset)
	} else {
		header, _ := db.Type("ConstantPoolCache")
		entry, start = "ConstantPoolCacheEntry", start.Plus(header.Size)
		field, _ = db.Field(entry + "::_indices")
	}
	element, known := db.Type(entry)
	if !known {
		return 0, debugger.Errorf(debugger.Unsupported, "this JVM does not export %s", entry)
	}
	original, err := p.u.Memory.Uint(start.Plus(index*element.Size+field.Offset), 2)
	return int(original), err
}

func (p *ConstantPool) uncachedObject(index int) (int, error) {
	holder := p.Cache
	if p.u.DB.Has("ConstantPool::_reference_map") {
		holder = p.Address
	}
	raw, err := types.Read[struct {
		Map Address `vm:"ConstantPool::_reference_map|ConstantPoolCache::_reference_map"`
	}](p.u.DB, holder)
	indexes, mapErr := p.u.Shorts(raw.Map)
	if err := cmp.Or(err, mapErr); err != nil || index >= len(indexes) {
		return 0, cmp.Or(err, corrupt("the constant pool at %v has no object %d", p.Address, index))
	}
	return int(indexes[index]), nil
}
