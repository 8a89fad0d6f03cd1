package meta

import "example.com/jvmsa/vm/internal/obj"

// A Dispatch says how a call finds the method to run.
type Dispatch uint8

// The ways to dispatch.
const (
	Static Dispatch = iota
	Direct          // on a receiver, with no selection
	ByVtable
	ByItable
)

// A Call is a linked invoke instruction.
type Call struct {
	Dispatch Dispatch
	Method   *Method
	// Named is the class that the instruction names, if it names one.
	Named *Class
	// Appendix is a last argument that the instruction adds, if it is not Null.
	Appendix obj.Ref
}

// NeedsReceiverCheck reports whether an invokeinterface could reach its method
// through a receiver that lacks the named interface, since the itable knows only the
// declaring one. As in HotSpot, the methods of Object are exempt.
func (c Call) NeedsReceiverCheck() bool {
	return c.Method.Class.IsInterface() && (c.Dispatch == Direct || c.Method.Class != c.Named)
}

// DispatchOf says how a virtual call of a method goes.
func DispatchOf(m *Method) Dispatch {
	switch {
	case m.IsStatic():
		return Static
	case m.IsFinal():
		return Direct
	case m.Class.IsInterface():
		return ByItable
	}
	return ByVtable
}
