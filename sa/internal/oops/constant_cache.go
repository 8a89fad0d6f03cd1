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
	if table == ObjectConstant {
		return p.uncachedObject(index)
	}
	entries, err := p.cacheEntries(table)
	if err != nil {
		return 0, err
	}
	if index >= entries.count {
		return 0, corrupt("the cache of the constant pool at %v has no entry %d", p.Address, index)
	}
	original, err := p.u.Memory.Uint(entries.firstIndex.Plus(index*entries.size), 2)
	return int(original), err
}

type cacheEntries struct {
	// firstIndex is where the first entry has its index into the constant pool.
	firstIndex  Address
	count, size int
}

func (p *ConstantPool) cacheEntries(table CacheTable) (cacheEntries, error) {
	db := p.u.DB
	pointer, separate := db.Field("ConstantPoolCache::_resolved_" + strings.ToLower(string(table)) + "_entries")
	if !separate {
		shared, err := types.Read[struct {
			Count  int `vm:"ConstantPoolCache::_length"`
			Header int `vm:"sizeof ConstantPoolCache"`
			Size   int `vm:"sizeof ConstantPoolCacheEntry"`
			Index  int `vm:"offsetof ConstantPoolCacheEntry::_indices"`
		}](db, p.Cache)
		return cacheEntries{p.Cache.Plus(shared.Header + shared.Index), shared.Count, shared.Size}, err
	}
	name := "Resolved" + string(table) + "Entry"
	entry, hasEntry := db.Type(name)
	index, hasIndex := db.Field(name + "::_cpool_index")
	data, hasData := db.Field("Array<" + name + ">::_data")
	if !hasEntry || !hasIndex || !hasData {
		return cacheEntries{}, debugger.Errorf(debugger.Unsupported, "this JVM does not export the layout of %s", name)
	}
	array, err := p.u.Memory.Pointer(p.Cache.Plus(pointer.Offset))
	count, countErr := p.u.Memory.Int(array, 4)
	return cacheEntries{array.Plus(data.Offset + index.Offset), count, entry.Size}, cmp.Or(err, countErr)
}

func (p *ConstantPool) uncachedObject(index int) (int, error) {
	holder := p.Cache
	if p.u.DB.Has("ConstantPool::_reference_map") {
		holder = p.Address
	}
	raw, err := types.Read[struct {
		Map Address `vm:"ConstantPool::_reference_map|ConstantPoolCache::_reference_map"`
	}](p.u.DB, holder)
	indexes, mapErr := p.u.shortArray(raw.Map)
	if err := cmp.Or(err, mapErr); err != nil || index >= len(indexes) {
		return 0, cmp.Or(err, corrupt("the constant pool at %v has no object %d", p.Address, index))
	}
	return int(indexes[index]), nil
}

// ResolvedConstants returns the array of the strings, method handles and call sites that the class has resolved.
func (k *Klass) ResolvedConstants() (Object, error) {
	// A heap dump has them in a made-up static field.
	if k.u.Store != nil {
		return Object{}, nil
	}
	pool, err := k.Constants()
	if err != nil {
		return Object{}, err
	}
	holder := pool.Address
	if !k.u.DB.Has("ConstantPool::_resolved_references") {
		if holder = pool.Cache; holder == 0 {
			return Object{}, nil
		}
	}
	handle, err := types.Read[struct {
		Slot Address `vm:"ConstantPool::_resolved_references|ConstantPoolCache::_resolved_references"`
	}](k.u.DB, holder)
	if err != nil {
		return Object{}, err
	}
	return k.u.InHandle(handle.Slot)
}
