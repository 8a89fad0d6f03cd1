package code

import (
	"cmp"
	"encoding/binary"
	"sort"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// Compiled is what a blob has because it is a Java method.
type Compiled struct {
	nmethod
	blob   *Blob
	tables func() (debugTables, error)
	scopes sync.Map // Point to []Scope
}

// nmethod binds three layouts at once. readTables chooses by which fields are there.
type nmethod struct {
	_           types.Struct `vm:"nmethod"`
	Method      Address      `vm:"_method"`
	CompileID   int          `vm:"_compile_id"`
	CompileIDAt types.Place  `vm:"_compile_id"`
	Tier        int          `vm:"_comp_level"`
	// OriginalPC is where in the frame a deoptimised one keeps its return address.
	OriginalPC int `vm:"_orig_pc_offset"`

	// Deopt is an address in some VMs, and in others an offset from the blob.
	Deopt   Address `vm:"_deopt_handler_entry_offset|_deopt_handler_offset|_deoptimize_offset|_deopt_handler_begin"`
	DeoptMH Address `vm:"_deopt_mh_handler_offset|_deoptimize_mh_offset|_deopt_mh_handler_begin,optional"`

	ScopesBegin  Address `vm:"_scopes_data_begin,optional"`
	Scopes       int     `vm:"_scopes_data_offset,optional"`
	PCs          int     `vm:"_scopes_pcs_offset"`
	Dependencies int     `vm:"_dependencies_offset,optional"`
	Oops         int     `vm:"_oops_offset,optional"`
	Metadata     int     `vm:"_metadata_offset,optional"`

	Immutable     Address `vm:"_immutable_data,optional"`
	ImmutableSize int     `vm:"_immutable_data_size,optional"`
	Mutable       Address `vm:"_mutable_data,optional"`
	Relocations   int     `vm:"_relocation_size,optional"`
}

type debugTables struct {
	pcs, scopes    []byte
	oops, metadata Address
	pcDesc         pcDescLayout
}

type pcDescLayout struct {
	Size    int `vm:"sizeof PcDesc"`
	PC      int `vm:"offsetof PcDesc::_pc_offset"`
	Scope   int `vm:"offsetof PcDesc::_scope_decode_offset"`
	Objects int `vm:"offsetof PcDesc::_obj_decode_offset"`
}

func (c *Compiled) readTables() (debugTables, error) {
	db, start := c.blob.cache.db, c.blob.Address
	var t debugTables
	var pcs, scopes debugger.Range
	var missing error
	if db.Has("nmethod::_immutable_data") {
		missing = cmp.Or(
			db.Require("nmethod::_scopes_data_offset"),
			db.Require("nmethod::_immutable_data_size"),
			db.Require("nmethod::_metadata_offset", "nmethod::_mutable_data"),
			db.Require("nmethod::_metadata_offset", "nmethod::_relocation_size"))
		pcs = debugger.Range{Start: c.Immutable.Plus(c.PCs), End: c.Immutable.Plus(c.Scopes)}
		scopes = debugger.Range{Start: pcs.End, End: c.Immutable.Plus(c.ImmutableSize)}
		t.oops, t.metadata = c.blob.Code.End, c.blob.Code.End.Plus(c.Metadata)
		if c.Mutable != 0 {
			t.metadata = c.Mutable.Plus(c.Relocations)
		}
	} else {
		missing = cmp.Or(
			db.Require("nmethod::_dependencies_offset"),
			db.Require("nmethod::_oops_offset"),
			db.Require("nmethod::_metadata_offset"),
			db.Require("nmethod::_scopes_data_begin", "nmethod::_scopes_data_offset"))
		pcs = debugger.Range{Start: start.Plus(c.PCs), End: start.Plus(c.Dependencies)}
		scopes = debugger.Range{Start: cmp.Or(c.ScopesBegin, start.Plus(c.Scopes)), End: pcs.Start}
		t.oops, t.metadata = start.Plus(c.Oops), start.Plus(c.Metadata)
	}
	var pcsErr, scopesErr, err error
	t.pcs, pcsErr = db.Memory().Bytes(pcs.Start, pcs.Size())
	t.scopes, scopesErr = db.Memory().Bytes(scopes.Start, scopes.Size())
	t.pcDesc, err = types.Globals[pcDescLayout](db)
	if d := t.pcDesc; err == nil && (min(d.PC, d.Scope, d.Objects) < 0 || max(d.PC, d.Scope, d.Objects)+4 > d.Size) {
		err = corrupt("the layout of PcDesc makes no sense")
	}
	return t, cmp.Or(missing, pcsErr, scopesErr, err)
}

// IsDeoptimized reports whether pc is what a frame's return address becomes when its code is discarded.
func (c *Compiled) IsDeoptimized(pc Address) bool {
	offset := pc - c.blob.Address
	return pc == c.Deopt || offset == c.Deopt || c.DeoptMH != 0 && (pc == c.DeoptMH || offset == c.DeoptMH)
}

// A Point is a place in compiled code whose Java frames are recorded.
type Point struct {
	PC Address
	// Exact is false where it is only the next one after the address that was asked for.
	Exact          bool
	compiled       *Compiled
	scope, objects int
}

// PointAt finds the point at pc, or else the next in memory. It returns false if the method has none.
func (c *Compiled) PointAt(pc Address) (Point, bool, error) {
	t, err := c.tables()
	if err != nil {
		return Point{}, false, err
	}
	field := func(i, offset int) int { return int(int32(binary.LittleEndian.Uint32(t.pcs[i*t.pcDesc.Size+offset:]))) }
	count, wanted := len(t.pcs)/t.pcDesc.Size, int(pc-c.blob.Code.Start)
	first := sort.Search(count, func(i int) bool { return field(i, t.pcDesc.PC) >= wanted })
	// The table has entries without a scope, among them a guard at each end.
	for _, step := range []int{1, -1} {
		for i := min(first, count-1); i >= 0 && i < count; i += step {
			if scope := field(i, t.pcDesc.Scope); scope != 0 {
				at := c.blob.Code.Start.Plus(field(i, t.pcDesc.PC))
				return Point{at, at == pc, c, scope, field(i, t.pcDesc.Objects)}, true, nil
			}
		}
	}
	return Point{}, false, nil
}

// OopSlot returns where the code keeps a constant reference.
func (c *Compiled) OopSlot(index int) (Address, error) {
	t, err := c.tables()
	return t.oops.Word(index - 1), err
}
