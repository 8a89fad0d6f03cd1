package frames

import (
	"cmp"
	"math"
	"sort"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// codeMap leads from an address in the code cache to its method.
type codeMap struct {
	Low   Address `vm:"CodeCache::_low_bound"`
	High  Address `vm:"CodeCache::_high_bound"`
	Map   Address `vm:"CodeCache::_granule_map"`
	Shift int     `vm:"CodeCache::granule_shift"`
	// ReturnStub is the return address of code that the VM called. A FrameLink lies above it.
	ReturnStub Address `vm:"StubRoutines::_call_stub_return_address"`
	SiteSize   int     `vm:"sizeof CodeSite"`
}

type machineCode struct {
	_         types.Struct `vm:"CompiledMethod"`
	Method    Address      `vm:"_method"`
	Start     Address      `vm:"_code_begin"`
	End       Address      `vm:"_code_end"`
	CompileID int          `vm:"_compile_id"`
	Sites     Address      `vm:"_sites"`
	SiteCount int          `vm:"_site_count"`
	Data      Address      `vm:"_data"`
	FrameSize int          `vm:"_frame_bytes"`
	Ready     int          `vm:"_frame_complete_offset"`
}

type codeSite struct {
	_          types.Struct `vm:"CodeSite"`
	Offset     int          `vm:"_pc_offset"`
	Scope      int          `vm:"_scope_index"`
	References int          `vm:"_references_index"`
}

type scopeHeader struct {
	_        types.Struct `vm:"ScopeHeader"`
	Method   Address      `vm:"_method"`
	BCI      int          `vm:"_bci"`
	Caller   int          `vm:"_caller"`
	Locals   int          `vm:"_locals"`
	Operands int          `vm:"_operands"`
	Locks    int          `vm:"_locks"`
	Size     int          `vm:"sizeof ScopeHeader"`
	InHandle int32        `vm:"ScopeHeader::in_handle"`
	InFrame  int32        `vm:"ScopeHeader::in_frame"`
	Small    int32        `vm:"ScopeHeader::small_constant"`
}

// dataWord is the size of an entry of a method's data.
const dataWord = 4

// codeAt returns nil for a stub, and for an address outside the cache.
func (a *anchored) codeAt(pc Address) (*machineCode, error) {
	if pc < a.Low || pc >= a.High {
		return nil, nil
	}
	header, err := a.u.Memory.Uint(a.Map.Plus(dataWord*int((pc-a.Low)>>a.Shift)), dataWord)
	if header == 0 {
		return nil, err
	}
	code, err := types.Read[machineCode](a.u.DB, Address(header))
	return &code, err
}

// siteFrom returns the first site at or after an address, or else the last.
func (a *anchored) siteFrom(code *machineCode, pc Address) (site codeSite, err error) {
	if code.SiteCount <= 0 {
		return codeSite{Offset: -1, Scope: -1}, nil
	}
	read := func(i int) bool {
		site, err = types.Read[codeSite](a.u.DB, code.Sites.Plus(i*a.SiteSize))
		return err != nil || code.Start.Plus(site.Offset) >= pc
	}
	read(sort.Search(code.SiteCount-1, read))
	return site, err
}

// stepCompiled takes a frame that is at a call, or else one that is running.
func (w *anchoredWalk) stepCompiled(at frameAnchor, running bool) (frameAnchor, error) {
	code, err := w.codeAt(at.PC)
	if code == nil || err != nil {
		return frameAnchor{}, cmp.Or(err, corrupt("the frame at %v returns to %v, which is in no method", at.SP, at.PC))
	}
	if at.PC == code.Start { // the VM is about to enter it
		return w.returnAt(at.SP)
	}
	site, err := w.siteNear(code, at.PC)
	if err != nil || !running && code.Start.Plus(site.Offset) != at.PC {
		return frameAnchor{}, cmp.Or(err, corrupt("the frame at %v returns to %v, which follows no call", at.SP, at.PC))
	}
	machine := scopedFrame{walk: w, code: code, site: site, sp: at.SP, running: running}
	if site.Scope < 0 { // it makes no calls
		method, err := w.u.Method(code.Method)
		if err != nil {
			return frameAnchor{}, err
		}
		w.Frames = append(w.Frames, Frame{
			Kind: Compiled, Method: method, SP: at.SP, PC: at.PC, Running: running, Contents: &machine,
		})
	}
	for index := site.Scope; index >= 0; {
		f := machine
		f.header, err = w.scopeAt(code, index)
		method, methodErr := w.u.Method(f.header.Method)
		if err := cmp.Or(err, methodErr); err != nil {
			return frameAnchor{}, err
		}
		f.locations, index = code.Data.Plus(dataWord*index+f.header.Size), f.header.Caller
		kind := Compiled
		if index >= 0 {
			kind, f.inlined = Inlined, true
		}
		w.Frames = append(w.Frames, Frame{
			Kind: kind, Method: method, BCI: max(f.header.BCI, 0), SP: at.SP, PC: at.PC, Running: running, Contents: &f,
		})
	}
	return w.returnAt(at.SP.Plus(code.FrameSize))
}

func (w *anchoredWalk) returnAt(slot Address) (frameAnchor, error) {
	pc, err := w.u.Memory.Pointer(slot)
	if err != nil || pc != w.ReturnStub {
		return frameAnchor{PC: pc, SP: slot.Word(1)}, err
	}
	return w.stepLink(slot.Word(1))
}

func (w *anchoredWalk) stepLink(at Address) (frameAnchor, error) {
	link, err := types.Read[struct {
		PC     Address `vm:"FrameLink::_sender_pc"`
		Offset int     `vm:"FrameLink::_sender_offset"`
	}](w.u.DB, at)
	return frameAnchor{PC: link.PC, SP: at.Plus(link.Offset)}, err
}

// A scopedFrame is one of the methods that share a compiled frame. Between sites, its values are unknown.
type scopedFrame struct {
	walk             *anchoredWalk
	code             *machineCode
	site             codeSite
	header           scopeHeader
	sp, locations    Address
	running, inlined bool
}

func (f *scopedFrame) dataAt(addr Address) (int32, error) {
	word, err := f.walk.u.Memory.Int(addr, dataWord)
	return int32(word), err
}

const locationTagMask = 3

func (f *scopedFrame) object(location int32) (oops.Object, error) {
	switch rest := location &^ locationTagMask; location & locationTagMask {
	case f.header.InFrame:
		return f.walk.reference(f.sp.Plus(int(rest)))
	case f.header.InHandle:
		return f.walk.u.InHandle(Address(rest))
	}
	return oops.Object{}, nil
}

func (f *scopedFrame) Monitors() (monitors []Monitor, err error) {
	if f.header.Locks > math.MaxUint16 {
		return nil, corrupt("the frame at %v claims %d locks", f.sp, f.header.Locks)
	}
	for i := f.header.Locks - 1; i >= 0 && !f.running && err == nil; i-- {
		location, locationErr := f.dataAt(f.locations.Plus(dataWord * (f.header.Locals + f.header.Operands + i)))
		monitor, monitorErr := f.monitor(location)
		if err = cmp.Or(locationErr, monitorErr); monitor.Object.Klass != nil {
			monitors = append(monitors, monitor)
		}
	}
	return monitors, err
}

// monitor gives only the class of an object that the code did without.
func (f *scopedFrame) monitor(location int32) (Monitor, error) {
	if tag := location & locationTagMask; location >= 0 || tag == f.header.InFrame || tag == f.header.Small {
		object, err := f.object(location)
		return Monitor{Object: object}, err
	}
	virtual, err := types.Read[struct {
		Klass Address `vm:"VirtualObject::_klass"`
	}](f.walk.u.DB, f.code.Data.Plus(-int(location&^locationTagMask)))
	if err != nil {
		return Monitor{}, err
	}
	k, err := f.walk.u.Klass(virtual.Klass)
	return Monitor{Object: oops.Object{Klass: k}, Eliminated: true}, err
}

func (f *scopedFrame) Local(slot int, t oops.BasicType) (oops.Value, bool) {
	if slot = valueSlot(slot, t); f.running || slot >= f.header.Locals {
		return oops.Value{}, false
	}
	location, err := f.dataAt(f.locations.Plus(dataWord * slot))
	if err != nil {
		return oops.Unreadable(err), true
	}
	if location == 0 { // dead
		return oops.Value{}, false
	}
	if t == oops.Reference { // any other tag is of an object that was never allocated
		tag := location & locationTagMask
		return oops.ValueOf(f.object(location)), tag == f.header.InFrame || tag == f.header.InHandle || tag == f.header.Small
	}
	bits := uint64(location >> 2)
	switch rest := int(location &^ locationTagMask); location & locationTagMask {
	case f.header.Small:
	case f.header.InFrame:
		bits, err = f.walk.u.Memory.Uint(f.sp.Plus(rest), debugger.WordSize)
	default:
		bits, err = f.walk.u.Memory.Uint(f.code.Data.Plus(rest), debugger.WordSize)
	}
	return primitive(t, bits, err), true
}

func (f *scopedFrame) References() ([]Address, error) {
	var found referenceList
	switch {
	case f.inlined:
	case f.running:
		for slot := f.sp; slot < f.sp.Plus(f.code.FrameSize); slot = slot.Word(1) {
			if object, err := f.walk.reference(slot); err == nil {
				found.add(object.Address, nil)
			}
		}
	default:
		list := f.code.Data.Plus(dataWord * f.site.References)
		count, err := f.dataAt(list)
		for i := 1; i <= int(count) && err == nil && found.err == nil; i++ {
			var offset int32
			offset, err = f.dataAt(list.Plus(dataWord * i))
			object, objectErr := f.walk.reference(f.sp.Plus(int(offset)))
			found.add(object.Address, objectErr)
		}
		found.add(0, err)
	}
	return found.addresses, found.err
}

// ArgumentHandle finds none, since a native method always has an interpreted frame.
func (*scopedFrame) ArgumentHandle(Address) (oops.Object, bool) { return oops.Object{}, false }
