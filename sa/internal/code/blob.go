package code

import (
	"strings"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A Blob is a piece of generated code.
type Blob struct {
	Address Address
	Name    string
	Code    debugger.Range
	// FrameSize counts bytes, with the return address. It is not positive for code without a frame of fixed size.
	FrameSize int
	// Compiled is nil unless the blob is a Java method.
	Compiled *Compiled

	cache *Cache
	raw   blob
	// moment is the last of the cache's at which the blob was there.
	moment int
}

type blob struct {
	_          types.Struct `vm:"CodeBlob"`
	Name       string       `vm:"_name"`
	FrameWords int          `vm:"_frame_size"`
	OopMaps    Address      `vm:"_oop_maps"`
	CodeBegin  Address      `vm:"_code_begin,optional"`
	CodeOffset int          `vm:"_code_offset,optional"`
	DataOffset int          `vm:"_data_offset"`
}

func (c *Cache) readBlob(addr Address) (*Blob, error) {
	raw, err := types.Read[blob](c.db, addr)
	if err != nil {
		return nil, err
	}
	b := &Blob{Address: addr, Name: raw.Name, FrameSize: raw.FrameWords * debugger.WordSize, cache: c, raw: raw}
	b.moment = c.moment
	b.Code = debugger.Range{Start: raw.CodeBegin, End: addr.Plus(raw.DataOffset)}
	if raw.CodeBegin == 0 {
		if err := c.db.Require("CodeBlob::_code_offset"); err != nil {
			return nil, err
		}
		b.Code.Start = addr.Plus(raw.CodeOffset)
	}
	if raw.Name == "nmethod" || raw.Name == "native nmethod" {
		b.Compiled = &Compiled{blob: b}
		b.Compiled.tables = sync.OnceValues(b.Compiled.readTables)
		b.Compiled.nmethod, err = types.Read[nmethod](c.db, addr)
	}
	return b, err
}

// isCurrent goes by a method's compile id, which is never used twice. A stub has none, and is read again.
func (b *Blob) isCurrent() bool {
	if c := b.cache; b.moment != c.moment && b.Compiled != nil {
		var id [4]byte
		data, err := c.db.Memory().Bulk(Address(b.Compiled.CompileIDAt), id[:])
		if err == nil && int(int32(debugger.DecodeUint(data))) == b.Compiled.CompileID {
			b.moment = c.moment
		}
	}
	return b.moment == b.cache.moment
}

// IsUpcall reports whether the blob lets C call Java through the foreign function API.
func (b *Blob) IsUpcall() bool { return strings.HasPrefix(b.Name, "upcall_stub") }

// UpcallAnchorOffset returns where in its frame an upcall stub keeps the anchor of the Java frames beneath.
func (b *Blob) UpcallAnchorOffset() (int, error) {
	db := b.cache.db
	stub, err := types.Read[struct {
		Offset types.Place `vm:"UpcallStub::_frame_data_offset,optional"`
		Anchor int         `vm:"offsetof UpcallStub::FrameData::jfa,optional"`
		Header int         `vm:"sizeof RuntimeBlob"`
	}](db, b.Address)
	if err != nil {
		return 0, err
	}
	if stub.Offset == 0 {
		// Where it is not exported, it follows one handle. The walk checks the anchor that it leads to.
		stub.Offset = types.Place(b.Address.Plus(stub.Header).Word(1))
	}
	offset, err := db.Memory().Int(Address(stub.Offset), 4)
	return offset + stub.Anchor, err
}
