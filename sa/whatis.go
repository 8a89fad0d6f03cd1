package sa

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/runtime"
)

// A PlaceKind says what sort of thing an address is in.
type PlaceKind string

// The kinds of place.
const (
	InObject      PlaceKind = "object"
	InHeap        PlaceKind = "heap" // and in no object
	InHandle      PlaceKind = "handle"
	InCompiled    PlaceKind = "compiled"
	InInterpreter PlaceKind = "interpreter"
	InStub        PlaceKind = "stub"
	InCodeCache   PlaceKind = "code-cache" // and in no code
	InMetadata    PlaceKind = "metadata"
	InThread      PlaceKind = "thread"
	InStack       PlaceKind = "stack"
	InSymbol      PlaceKind = "symbol"
	InMapping     PlaceKind = "mapping"
	Unmapped      PlaceKind = "unmapped"
)

// A Place is what an address is.
type Place struct {
	Address Address   `json:"address"`
	Kind    PlaceKind `json:"kind"`
	// Summary says it all in a line, for people.
	Summary string `json:"summary"`
	// Start is that of the thing that the address is in.
	Start Address `json:"start,omitempty"`
	// Name is the thing's own: a class, a method, a stub, a symbol or a kind of handle.
	Name string `json:"name,omitempty"`
	// Type is the VM's C++ type of what is at Start.
	Type string `json:"type,omitempty"`
	// Object is the one that a handle refers to.
	Object *runtime.Object `json:"object,omitempty"`
	Thread *Ref            `json:"thread,omitempty"`
	File   string          `json:"file,omitempty"`
	// Frames are the Java calls at that place in compiled code or in a stack, innermost first.
	Frames []Frame `json:"frames,omitempty"`
}

// A PlaceList is the result of Identify.
type PlaceList struct {
	Places []Place `json:"places"`
	Partial
}

// Identify says what each address is.
func (j *JVM) Identify(ctx context.Context, addresses ...Address) (*PlaceList, error) {
	list := &PlaceList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error {
		l := j.newLocator(m)
		defer l.close()
		l.thorough = true
		list.Places = l.locateAll(addresses)
		return nil
	}))
}

// A locator finds what addresses are, at one moment.
type locator struct {
	*moment
	unwinder *debugger.Unwinder
	mappings []debugger.Mapping
	objects  func() (heap.Objects, error)
	threads  func() []runtime.Thread
	// thorough allows the searches that go through every loaded method.
	thorough bool
	handles  map[Address]runtime.Handle
}

func (j *JVM) newLocator(m *moment) *locator {
	mappings, err := j.target.Mappings()
	m.gap("the memory map", err)
	unwinder, _ := debugger.NewUnwinder(j.target, m.db.Memory()) // it fails as the map does
	objects := sync.OnceValues(func() (heap.Objects, error) { return j.objects(m, false) })
	return &locator{moment: m, unwinder: unwinder, mappings: mappings, objects: objects, threads: sync.OnceValue(func() []runtime.Thread {
		java, err := m.vm.JavaThreads()
		m.gap("some threads", err)
		others, _ := m.vm.NonJavaThreads() // their addresses are then mere memory
		return slices.Concat(java, others)
	})}
}

func (l *locator) close() { l.unwinder.Close() }

func (l *locator) locateAll(addresses []Address) []Place {
	handles, err := l.vm.DecodeHandles(addresses)
	l.gap("some JNI handles", err)
	l.handles = map[Address]runtime.Handle{}
	for _, handle := range handles {
		l.handles[handle.Value] = handle
	}
	places := make([]Place, len(addresses))
	for i, addr := range addresses {
		places[i] = l.locate(addr)
	}
	return places
}

func (l *locator) locate(addr Address) Place {
	mapping, mapped := debugger.MappingAt(l.mappings, addr)
	finders := []func(Address) *Place{l.inHeap, l.inHandle, l.inCode, l.inThread, l.inLibrary, l.inMetadata}
	if !mapped {
		// A core leaves out the part of the heap that is only reserved.
		finders = finders[:1]
	}
	for _, find := range finders {
		if place := find(addr); place != nil {
			place.Address = addr
			return *place
		}
	}
	if !mapped {
		return Place{Address: addr, Kind: Unmapped, Summary: "not mapped"}
	}
	place := Place{Address: addr, Kind: InMapping, Start: mapping.Start, File: mapping.File()}
	if place.File != "" {
		place.Summary = fmt.Sprintf("in %s, at offset %#x of the file", filepath.Base(place.File), mapping.Offset+int64(addr-mapping.Start))
	} else {
		place.Summary = fmt.Sprintf("in %s from %v to %v", cmp.Or(mapping.Path, "anonymous memory"), mapping.Start, mapping.End)
	}
	return place
}

func (l *locator) inHandle(addr Address) *Place {
	handle := l.handles[addr]
	if handle.Deleted {
		return &Place{Kind: InHandle, Name: "deleted", Summary: "deleted JNI handle"}
	}
	if handle.Kind == "" || handle.Kind == runtime.InvalidHandle {
		return nil
	}
	place := &Place{Kind: InHandle, Name: string(handle.Kind), Thread: refTo(handle.Thread), Summary: string(handle.Kind) + " JNI handle"}
	if handle.Thread != nil {
		place.Summary += fmt.Sprintf(" of %q", handle.Thread.Name)
	}
	switch {
	case handle.Unreadable != nil:
		l.gap("the object of the handle "+addr.String(), handle.Unreadable)
	case handle.Object.Address == 0:
		place.Summary += ", cleared"
	default:
		place.Object = &handle.Object
		place.Summary += fmt.Sprintf(" to %v, a %s", handle.Object.Address, handle.Object.Class)
	}
	return place
}

func (l *locator) inThread(addr Address) *Place {
	for _, thread := range l.threads() {
		base, java := thread.Common(), thread.Java()
		vmType, _ := l.db.Type(base.Type)
		if base.Address <= addr && addr < base.Address.Plus(max(vmType.Size, 1)) {
			return &Place{
				Kind: InThread, Start: base.Address, Name: base.Name, Type: base.Type, Thread: refTo(java),
				Summary: fmt.Sprintf("%s of %q", offsetFrom(base.Type, base.Address, addr), base.Name),
			}
		}
		if stack := l.stackOf(thread); stack.Contains(addr) {
			place := &Place{Kind: InStack, Start: stack.Start, Name: base.Name, Thread: refTo(java), Summary: fmt.Sprintf("in the stack of %q", base.Name)}
			if java != nil && l.thorough {
				place.Frames = framesAt(l.framesOf(java, &Thread{Name: java.Name, ID: java.ID}), addr)
			}
			return place
		}
	}
	return nil
}

func (l *locator) stackOf(thread runtime.Thread) debugger.Range {
	if java := thread.Java(); java != nil {
		return java.Stack
	}
	if os := thread.Common().OS; os != nil && os.Registers != nil {
		mapping, _ := debugger.MappingAt(l.mappings, os.Registers.RSP)
		return mapping.Range
	}
	return debugger.Range{}
}

// framesAt returns the calls of the machine frame that holds a stack address. Where the
// outermost one ends is not known, so only its first word counts.
func framesAt(frames []Frame, addr Address) []Frame {
	end := slices.IndexFunc(frames, func(f Frame) bool { return f.SP > addr })
	if end < 0 && len(frames) > 0 && frames[len(frames)-1].SP == addr {
		end = len(frames)
	}
	if end <= 0 {
		return nil
	}
	return frames[slices.IndexFunc(frames, func(f Frame) bool { return f.SP == frames[end-1].SP }):end]
}

// offsetFrom writes an address as debuggers do: name+0x18.
func offsetFrom(name string, start, addr Address) string {
	if addr == start {
		return name
	}
	return fmt.Sprintf("%s+%#x", name, uint64(addr-start))
}
