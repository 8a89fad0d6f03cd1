package code

import (
	"iter"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// A Request says why compiled code stops at a site.
type Request = uint8

// The requests. All but AtCall have saved the registers, and have an argument in RAX.
const (
	AtCall      Request = iota // Operand is the slots of the result
	Poll                       // for a safepoint
	NewInstance                // of the class in Operand
	NewArray
	NewMultiArray // the lengths are in the thread's Arguments, and their number in RAX
	Lock
	Unlock
	Throw
	// The rest give the frame to the interpreter.
	Exceptional   // the instruction is about to throw; the code stays
	Unreached     // the profile was wrong
	Hoisted       // a check before a loop was too hopeful
	Unresolved    // the instruction had not been linked
	Uninitialized // the class in Operand was not ready
)

// RequestNames are for listings.
var RequestNames = [...]string{
	AtCall: "call", Poll: "poll", NewInstance: "new instance", NewArray: "new array", NewMultiArray: "new arrays",
	Lock: "lock", Unlock: "unlock", Throw: "throw", Exceptional: "exceptional", Unreached: "unreached",
	Hoisted: "hoisted", Unresolved: "unresolved", Uninitialized: "uninitialized",
}

// SavedRegistersSize is the room that a request takes below a frame.
const SavedRegistersSize = layout.WordSize + 32*layout.WordSize

// SavedRegister returns where, from the stack pointer, a request has saved a register.
func SavedRegister(r x86.Reg) int32 { return -(int32(r) + 2) * layout.WordSize }

// Output is what a compiler makes.
type Output struct {
	Code                  *x86.Assembler
	Sites                 []layout.Site
	Data                  []int32
	FrameSize, FrameReady int32
	// StackNeeded covers the frame, and the interpreted frames that could replace it.
	StackNeeded int32
}

// A Method is installed code.
type Method struct {
	*layout.CompiledMethod
	StackNeeded int32
	// EntryLocals are the locals that code entered at a loop takes as arguments, before the frame's locks.
	EntryLocals []int
	// Guests are the loaders of classes that the code names, and does not keep loaded.
	Guests []*layout.ClassLoaderData
	// Sources are the classes whose methods are in the code.
	Sources []*layout.Klass
	// Retired code gets no new calls. Invalid code cannot even be returned to.
	Retired, Invalid atomic.Bool
	// Frozen counts the frames that are in continuations.
	Frozen atomic.Int32
	// Catches counts the frames that were deoptimised to run a handler.
	Catches atomic.Int32

	memory span
}

// Install copies a compiler's output into the cache.
func Install(out *Output, task layout.CompileTask) (*Method, error) {
	const patchRoom = 8
	headerSize := layout.AlignUp(layout.SizeOf[layout.CompiledMethod](), 32)
	codeSize := layout.AlignUp(out.Code.Len()+patchRoom, layout.WordSize)
	sitesSize := len(out.Sites) * layout.SizeOf[layout.Site]()
	memory, err := allocate(headerSize + codeSize + sitesSize + 4*len(out.Data))
	if err != nil {
		return nil, err
	}
	m := &Method{CompiledMethod: layout.At[layout.CompiledMethod](memory.start), StackNeeded: out.StackNeeded, memory: memory}
	start := memory.start.Plus(headerSize)
	clear(memory.start.Bytes(headerSize)) // Go's write barrier would read the old Peer
	*m.CompiledMethod = layout.CompiledMethod{
		Method: task.Method, ID: task.ID, EntryBCI: task.EntryBCI, Start: start, End: start.Plus(out.Code.Len()),
		Sites: start.Plus(codeSize), SiteCount: int32(len(out.Sites)), Data: start.Plus(codeSize + sitesSize),
		FrameSize: out.FrameSize, FrameReady: out.FrameReady, Peer: unsafe.Pointer(m),
	}
	out.Code.CopyTo(start.Bytes(codeSize), uintptr(start))
	copy(m.sites(), out.Sites)
	copy(layout.SliceAt[int32](m.Data, len(out.Data)), out.Data)
	memory.assign(m.CompiledMethod)
	return m, nil
}

// Free returns the memory of code that no frame uses.
func (m *Method) Free() { release(m.memory) }

// Size returns the bytes of machine code.
func (m *Method) Size() int { return int(m.End - m.Start) }

func (m *Method) sites() []layout.Site { return layout.SliceAt[layout.Site](m.Sites, int(m.SiteCount)) }

// SiteAt returns the site of a return address.
func (m *Method) SiteAt(pc address) *layout.Site {
	sites, offset := m.sites(), int32(pc-m.Start)
	for len(sites) > 1 { // written out, since every stack walk is here for each frame
		if half := len(sites) / 2; sites[half].Offset <= offset {
			sites = sites[half:]
		} else {
			sites = sites[:half]
		}
	}
	return &sites[0]
}

const callSize = 5

// Invalidate makes every return into the code a request to deoptimise. It needs a
// safepoint: each frame is then at a site, so the code after a call is free to overwrite.
func (m *Method) Invalidate() {
	m.Invalid.Store(true)
	for _, site := range m.sites() {
		if site.Request == AtCall {
			var a x86.Assembler
			a.CallTo(uintptr(stubs.invalidated))
			at := m.Start.Plus(int(site.Offset))
			a.CopyTo(at.Bytes(callSize), uintptr(at))
		}
	}
}

func (m *Method) word(index int32) address { return m.Data.Plus(4 * int(index)) }

// References returns the offsets from the stack pointer at which a frame has references.
func (m *Method) References(site *layout.Site) []int32 {
	return layout.SliceAt[int32](m.word(site.References+1), int(*m.word(site.References).I32()))
}

// A Scope is the state of one method in a compiled frame.
type Scope struct {
	*layout.ScopeHeader
	code *Method
}

// Scopes yields the methods that are active at a site, innermost first.
func (m *Method) Scopes(site *layout.Site) iter.Seq[Scope] {
	return func(yield func(Scope) bool) {
		for index := site.Scope; index >= 0; {
			scope := Scope{layout.At[layout.ScopeHeader](m.word(index)), m}
			if !yield(scope) {
				return
			}
			index = scope.Caller
		}
	}
}

// Location returns where a local is, or past the locals an operand, or past those a locked object.
func (s Scope) Location(i int) int32 {
	return *layout.AddressOf(s.ScopeHeader).Plus(layout.SizeOf[layout.ScopeHeader]() + 4*i).I32()
}

// Value reads what Location names. A virtual object is null.
func (s Scope) Value(i int, sp address) uint64 { return s.Read(s.Location(i), sp) }

// Virtual returns the object that a location stands for, or nil if it has an ordinary value.
func (s Scope) Virtual(location int32) (*layout.VirtualObject, []layout.VirtualField) {
	if location >= 0 || location&layout.LocationMask != layout.WideConstant {
		return nil, nil
	}
	at := s.code.word(-(location >> 2))
	object := layout.At[layout.VirtualObject](at)
	return object, layout.SliceAt[layout.VirtualField](at.Plus(layout.SizeOf[layout.VirtualObject]()), int(object.Fields))
}

// Read returns the value at a location.
func (s Scope) Read(location int32, sp address) uint64 {
	switch rest := location &^ layout.LocationMask; {
	case location == 0, location < 0 && location&layout.LocationMask == layout.WideConstant:
		return 0
	case location&layout.LocationMask == layout.InHandle:
		return *address(rest).U64()
	case location&layout.LocationMask == layout.InFrame:
		return *sp.Plus(int(rest)).U64()
	case location&layout.LocationMask == layout.SmallConstant:
		return uint64(rest >> 2)
	default:
		return *s.code.word(rest >> 2).U64()
	}
}
