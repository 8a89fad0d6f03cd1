package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/oops"
)

// A compiler records which methods are inlined only at some places, and lays out its blocks in any order. The next
// such place in memory may be on another branch, in calls that a thread here would never make. So an address between
// them takes the calls of the first that the code can run on to. With none ahead, no inlined call is named.

// firstAhead finds the first address that is recorded, of those that the code at pc can run on to.
func firstAhead(u *oops.Universe, within debugger.Range, pc Address, recorded func(Address) bool) (Address, bool) {
	inside := func(at uint64) bool { return within.Contains(Address(at)) }
	for at := range u.Arch.Ahead(uint64(pc), inside, lenientMemory{u.Memory}) {
		if recorded(Address(at)) {
			return Address(at), true
		}
	}
	return 0, false
}

// ScopesNear returns the Java calls at or near an address in HotSpot's compiled code, innermost first.
func ScopesNear(u *oops.Universe, blob *code.Blob, pc Address) ([]code.Scope, error) {
	point, found, err := blob.Compiled.PointAt(pc)
	if !found {
		return nil, err
	}
	// A point with no oop map is from DebugNonSafepoints, and describes the instructions that lead up to it
	// (DebugInformationRecorder::add_non_safepoint).
	if _, isSafepoint, _ := blob.OopMapAt(point.PC); point.Exact || !isSafepoint && point.PC > pc {
		return point.Scopes()
	}
	if at, found := firstAhead(u, blob.Code, pc, func(at Address) bool { return isRecorded(blob, at) }); found {
		return ScopesNear(u, blob, at)
	}
	scopes, err := point.Scopes()
	if err != nil {
		return nil, err
	}
	return scopes[len(scopes)-1:], nil
}

// siteNear does the same for our own VM's code.
func (a *anchored) siteNear(machine *machineCode, pc Address) (codeSite, error) {
	site, err := a.siteFrom(machine, pc)
	if err != nil || machine.Start.Plus(site.Offset) == pc {
		return site, err
	}
	at, found := firstAhead(a.u, debugger.Range{Start: machine.Start, End: machine.End}, pc, func(at Address) bool {
		next, _ := a.siteFrom(machine, at) // what cannot be read is passed over
		return machine.Start.Plus(next.Offset) == at && next.Scope >= 0
	})
	if found {
		return a.siteFrom(machine, at)
	}
	for site.Scope >= 0 {
		header, err := a.scopeAt(machine, site.Scope)
		if err != nil || header.Caller < 0 {
			return site, err
		}
		site.Scope = header.Caller
	}
	return site, nil
}
