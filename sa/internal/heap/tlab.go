package heap

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

type threadTLAB struct {
	_        types.Struct `vm:"JavaThread"`
	Start    Address      `vm:"_tlab._start"`
	Top      Address      `vm:"_tlab._top"`
	End      Address      `vm:"_tlab._end"`
	EndAt    types.Place  `vm:"_tlab._end"`
	State    int          `vm:"_thread_state"`
	Blocked  int          `vm:"_thread_blocked"`
	InNative int          `vm:"_thread_in_native"`
	InJava   int          `vm:"_thread_in_Java"`
	// Past the end are a few words for the filler that will close the buffer, and for prefetching.
	PrefetchWords int `vm:"ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch|Abstract_VM_Version::_reserve_for_allocation_prefetch,optional"`
	FillerWords   int `vm:"CollectedHeap::_lab_alignment_reserve,optional"`
}

// ReadTLAB returns a JavaThread's buffer, which has no Start if there is none.
func ReadTLAB(u *oops.Universe, thread Address) (TLAB, error) {
	raw, err := types.Read[threadTLAB](u.DB, thread)
	if err != nil {
		return TLAB{}, err
	}
	busy := raw.State != raw.Blocked && raw.State != raw.InNative
	outside := busy && (raw.State != raw.InJava || allocatesInline(u.DB))
	// A thread that is changing its buffer writes these one by one.
	if raw.Start == 0 || outside && (raw.Top < raw.Start || raw.End < raw.Top) {
		return TLAB{Outside: outside}, nil
	}
	if raw.Top < raw.Start || raw.End < raw.Start {
		return TLAB{}, corrupt("the allocation buffer of the thread at %v makes no sense", thread)
	}
	if u.DB.Has("ThreadLocalAllocBuffer::_pf_top") {
		// To sample allocations, the VM lowers the end, and keeps the real one in the next word.
		const maxSize = 1 << 30
		var whole Address
		if whole, err = u.Memory.Pointer(Address(raw.EndAt).Word(1)); whole > raw.End && whole < raw.End+maxSize {
			raw.End = whole
		}
	}
	filler := raw.FillerWords * debugger.WordSize
	if !u.DB.Has("CollectedHeap::_lab_alignment_reserve") {
		filler = u.HeaderSize + 4
	}
	end := raw.End.Plus(u.Align(max(filler, raw.PrefetchWords*debugger.WordSize)))
	return TLAB{Start: raw.Start, Top: raw.Top, End: end, Busy: busy, Outside: outside}, err
}

// allocatesInline reports whether Java code may take room from the heap itself, without calling the VM.
func allocatesInline(db *types.Database) bool {
	buffered, err := db.Enabled("UseTLAB")
	refills, refillErr := db.Enabled("FastTLABRefill")
	return !buffered || refills || err != nil || refillErr != nil
}
