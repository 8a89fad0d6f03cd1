package code

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

// An OopMap says what a frame holds at one return address.
type OopMap struct {
	References []Location
	// Saved has where the frame keeps its caller's registers, by their numbers.
	Saved map[int]Location
}

type oopMapEncoding struct {
	TypeMask      int `vm:"OopMapValue::type_mask"`
	RegisterShift int `vm:"OopMapValue::register_shift"`
	Oop           int `vm:"OopMapValue::oop_value"`
	NarrowOop     int `vm:"OopMapValue::narrowoop_value"`
	CalleeSaved   int `vm:"OopMapValue::callee_saved_value"`
	Derived       int `vm:"OopMapValue::derived_oop_value"`
	FirstSlot     int `vm:"VMRegImpl::stack0"`
}

// A mapEntry locates the map for one offset into the code.
type mapEntry struct {
	pcOffset, count int
	data            Address
}

// A mapList is a blob's maps, in ascending order of offset.
type mapList struct {
	count int
	at    func(int) (mapEntry, error)
}

// find returns false if no map is at exactly that offset.
func (l mapList) find(pcOffset int) (mapEntry, bool, error) {
	for low, high := 0, l.count; low < high; {
		middle := low + (high-low)/2
		switch entry, err := l.at(middle); {
		case err != nil || entry.pcOffset == pcOffset:
			return entry, err == nil, err
		case entry.pcOffset < pcOffset:
			low = middle + 1
		default:
			high = middle
		}
	}
	return mapEntry{}, false, nil
}

// OopMapAt returns the map at a return address, and false if there is none.
func (b *Blob) OopMapAt(pc Address) (OopMap, bool, error) {
	if b.raw.OopMaps == 0 {
		return OopMap{}, false, nil
	}
	read := b.mutableMaps
	if b.cache.db.Has("ImmutableOopMapSet") {
		read = b.immutableMaps
	}
	list, err := read()
	if err != nil {
		return OopMap{}, false, err
	}
	entry, found, err := list.find(int(pc - b.Code.Start))
	if !found {
		return OopMap{}, false, err
	}
	m, err := b.decodeOopMap(entry)
	return m, err == nil, err
}

func (b *Blob) immutableMaps() (mapList, error) {
	db := b.cache.db
	set, err := types.Read[struct {
		Count    int `vm:"ImmutableOopMapSet::_count"`
		Size     int `vm:"sizeof ImmutableOopMapSet"`
		PairSize int `vm:"sizeof ImmutableOopMapPair"`
	}](db, b.raw.OopMaps)
	pairs := b.raw.OopMaps.Plus(set.Size)
	return mapList{set.Count, func(i int) (mapEntry, error) {
		pair, err := types.Read[struct {
			PC  int `vm:"ImmutableOopMapPair::_pc_offset"`
			Map int `vm:"ImmutableOopMapPair::_oopmap_offset"`
		}](db, pairs.Plus(i*set.PairSize))
		addr := pairs.Plus(set.Count*set.PairSize + pair.Map)
		header, headerErr := types.Read[struct {
			Count int `vm:"ImmutableOopMap::_count"`
			Size  int `vm:"sizeof ImmutableOopMap"`
		}](db, addr)
		return mapEntry{pair.PC, header.Count, addr.Plus(header.Size)}, cmp.Or(err, headerErr)
	}}, err
}

func (b *Blob) mutableMaps() (mapList, error) {
	db := b.cache.db
	set, err := types.Read[struct {
		Count int     `vm:"OopMapSet::_om_count"`
		Maps  Address `vm:"OopMapSet::_om_data"`
	}](db, b.raw.OopMaps)
	return mapList{set.Count, func(i int) (mapEntry, error) {
		addr, err := db.Memory().Pointer(set.Maps.Word(i))
		m, mapErr := types.Read[struct {
			PC    int     `vm:"OopMap::_pc_offset"`
			Count int     `vm:"OopMap::_omv_count"`
			Data  Address `vm:"OopMap::_omv_data"`
		}](db, addr)
		return mapEntry{m.PC, m.Count, m.Data}, cmp.Or(err, mapErr)
	}}, err
}

func (b *Blob) decodeOopMap(entry mapEntry) (OopMap, error) {
	const maxEntrySize, slotSize = 6, 4
	var m OopMap
	e, err := types.Globals[oopMapEncoding](b.cache.db)
	// The length is not recorded, and the most that it could be may reach past what is mapped.
	data, dataErr := b.cache.db.Memory().Bytes(entry.data, entry.count*maxEntrySize)
	if dataErr != nil {
		data, dataErr = b.cache.db.Memory().Bytes(entry.data, int(entry.data.AlignUp(4096)-entry.data))
	}
	if err := cmp.Or(err, dataErr); err != nil {
		return m, err
	}
	r := b.cache.encoding.NewReader(data, 0)
	for i := 0; i < entry.count && r.Err() == nil; i++ {
		word := r.Uint()
		register := word >> uint8(e.RegisterShift)
		at := Location{
			InRegister: register < e.FirstSlot, Register: register, Offset: (register - e.FirstSlot) * slotSize, Content: Oop,
		}
		switch word & e.TypeMask {
		case e.NarrowOop:
			at.Content = NarrowOop
			m.References = append(m.References, at)
		case e.Oop:
			m.References = append(m.References, at)
		case e.Derived:
			r.Uint() // its base, which the map lists too
		case e.CalleeSaved:
			if m.Saved == nil {
				m.Saved = map[int]Location{}
			}
			m.Saved[r.Uint()] = at
		}
	}
	return m, r.Err()
}
