package sa

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	list := &PlaceList{}
	return whole(list, j.withLocator(ctx, &list.Partial, func(l *locator) error {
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
	// stubs and globals are the names that the VM's tables give to addresses.
	stubs, globals func() map[Address]string
	// thorough allows the searches that go through every loaded method.
	thorough bool
	handles  map[Address]runtime.Handle
}

// withLocator is examineBriefly, with a locator whose files have been opened before the stop.
func (j *JVM) withLocator(ctx context.Context, result *Partial, read func(*locator) error) (err error) {
	defer contain(&err)()
	unwinder, err := j.newUnwinder(ctx)
	if err != nil {
		return err
	}
	defer unwinder.Close()
	return j.examineBriefly(ctx, result, func(m *moment) error { return read(j.newLocator(m, unwinder)) })
}

func (j *JVM) newLocator(m *moment, unwinder *debugger.Unwinder) *locator {
	mappings, err := j.target.Mappings()
	m.gap("the memory map", cmp.Or(err, unwinder.MoveTo(m.db.Memory())))
	l := &locator{moment: m, unwinder: unwinder, mappings: mappings}
	l.objects = sync.OnceValues(func() (heap.Objects, error) { return j.objects(m, false) })
	l.threads, l.stubs, l.globals = sync.OnceValue(l.allThreads), sync.OnceValue(l.stubEntries), sync.OnceValue(l.staticFields)
	return l
}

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
		place.Summary = fmt.Sprintf("in %s, at offset %#x of the file",
			filepath.Base(place.File), mapping.Offset+int64(addr-mapping.Start))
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
	place := &Place{
		Kind: InHandle, Name: string(handle.Kind), Thread: refTo(handle.Thread), Summary: string(handle.Kind) + " JNI handle",
	}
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

// offsetFrom writes an address as debuggers do: name+0x18.
func offsetFrom(name string, start, addr Address) string {
	if addr == start {
		return name
	}
	return fmt.Sprintf("%s+%#x", name, uint64(addr-start))
}
