package frames

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/types"
)

// A CodeFinder is the Walker of a VM whose code cache is not HotSpot's.
type CodeFinder interface {
	Cache() debugger.Range
	// RoutineAt returns nil for a stub, and for an address outside the cache.
	RoutineAt(pc Address) (*Routine, error)
	// RoutineOf returns nil for a method that is not compiled.
	RoutineOf(method Address) (*Routine, error)
	// ScopesAt returns the Java calls recorded at pc or, unless exact, at the first site that it leads to, innermost first.
	ScopesAt(r *Routine, pc Address, exact bool) ([]code.Scope, error)
}

// A Routine is the compiled code of a method.
type Routine struct {
	Method    Address
	CompileID int
	Code      debugger.Range

	machine *machineCode
}

func (a *anchored) Cache() debugger.Range { return debugger.Range{Start: a.Low, End: a.High} }

func (a *anchored) RoutineAt(pc Address) (*Routine, error) {
	machine, err := a.codeAt(pc)
	if machine == nil || err != nil {
		return nil, err
	}
	return &Routine{machine.Method, machine.CompileID, debugger.Range{Start: machine.Start, End: machine.End}, machine}, nil
}

func (a *anchored) RoutineOf(method Address) (*Routine, error) {
	raw, err := types.Read[struct {
		Entry Address `vm:"Method::_from_compiled_entry"`
	}](a.u.DB, method)
	if err != nil {
		return nil, err
	}
	return a.RoutineAt(raw.Entry)
}

func (a *anchored) ScopesAt(r *Routine, pc Address, exact bool) (scopes []code.Scope, err error) {
	find := a.siteNear
	if exact {
		find = a.siteFrom
	}
	site, err := find(r.machine, pc)
	if err != nil || exact && r.Code.Start.Plus(site.Offset) != pc {
		return nil, err
	}
	for index := site.Scope; index >= 0; {
		header, err := a.scopeAt(r.machine, index)
		if err != nil {
			return nil, err
		}
		scopes, index = append(scopes, code.Scope{Method: header.Method, BCI: max(header.BCI, 0)}), header.Caller
	}
	return scopes, nil
}

// scopeAt checks that the caller's record comes earlier, so that a chain of them ends.
func (a *anchored) scopeAt(machine *machineCode, index int) (scopeHeader, error) {
	header, err := types.Read[scopeHeader](a.u.DB, machine.Data.Plus(dataWord*index))
	if err == nil && header.Caller >= index {
		err = corrupt("the scopes of the code at %v loop", machine.Start)
	}
	return header, err
}
