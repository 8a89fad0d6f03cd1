package sa

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

func (l *locator) inCode(addr Address) *Place {
	place, _ := l.codeAt(addr)
	return place
}

// codeAt also returns the instructions of the piece of generated code that addr is in.
func (l *locator) codeAt(addr Address) (*Place, debugger.Range) {
	if finder := l.codeFinder(); finder != nil {
		return l.routineAt(finder, addr)
	}
	cache, err := code.Of(l.db)
	if debugger.KindOf(err) != debugger.Unsupported {
		l.gap("the code cache", err)
	}
	if err != nil || !cache.Contains(addr) {
		return nil, debugger.Range{}
	}
	if name, codelet := l.codeletAt(cache.Interpreter, addr); name != "" {
		return &Place{
			Kind: InInterpreter, Start: codelet.Start, Name: name,
			Summary: fmt.Sprintf("in the interpreter's code for %q", name),
		}, codelet
	}
	blob, err := cache.Find(addr)
	if err != nil {
		if debugger.KindOf(err) != debugger.Corrupt {
			l.gap("the code at "+addr.String(), err)
		}
		return &Place{Kind: InCodeCache, Summary: "in the code cache, but in no code"}, debugger.Range{}
	}
	place := &Place{Kind: InStub, Start: blob.Code.Start, Name: blob.Name}
	if blob.Compiled == nil {
		place.Name = cmp.Or(l.stubs()[addr], blob.Name)
		if place.Summary = "stub " + place.Name; place.Name != blob.Name {
			place.Start = addr
			return place, debugger.Range{Start: addr, End: blob.Code.End}
		}
	} else {
		compiled := blob.Compiled
		place = l.compiledPlace(compiled.Method,
			fmt.Sprintf("compilation %d, tier %d", compiled.CompileID, compiled.Tier), blob.Code, addr)
	}
	if !blob.Code.Contains(addr) {
		place.Start = blob.Address
	}
	return within(place, blob.Code, addr), blob.Code
}

// codeFinder returns nil for HotSpot.
func (m *moment) codeFinder() frames.CodeFinder {
	walker, _ := m.model.Walker() // what it lacks is named when the code cache is opened
	finder, _ := walker.(frames.CodeFinder)
	return finder
}

func (l *locator) routineAt(finder frames.CodeFinder, addr Address) (*Place, debugger.Range) {
	if !finder.Cache().Contains(addr) {
		return nil, debugger.Range{}
	}
	routine, err := finder.RoutineAt(addr)
	if l.gap("the code at "+addr.String(), err); routine == nil {
		return &Place{Kind: InCodeCache, Summary: "in the code cache, but in no compiled method"}, debugger.Range{}
	}
	place := l.compiledPlace(routine.Method, fmt.Sprint("compilation ", routine.CompileID), routine.Code, addr)
	return within(place, routine.Code, addr), routine.Code
}

// within says in the summary where an address is, relative to the instructions.
func within(place *Place, instructions debugger.Range, addr Address) *Place {
	if instructions.Contains(addr) {
		place.Summary = strings.Replace(place.Summary, place.Name, offsetFrom(place.Name, place.Start, addr), 1)
	} else {
		place.Summary = "data of the " + place.Summary
	}
	return place
}

func (l *locator) compiledPlace(methodAddress Address, compilation string, instructions debugger.Range, addr Address) *Place {
	place := &Place{Kind: InCompiled, Start: instructions.Start, Name: "<unloaded>"}
	if method, err := l.model.Method(methodAddress); err == nil {
		if place.Name = method.String(); !method.IsNative() && instructions.Contains(addr) {
			place.Frames = l.callsAt(instructions.Start, addr, false)
		}
	}
	place.Summary = fmt.Sprintf("compiled method %s (%s)", place.Name, compilation)
	return place
}

// callsAt returns the Java calls that the compiled code from start records at pc, or unless exact, at the nearest.
func (l *locator) callsAt(start, pc Address, exact bool) (calls []Frame) {
	scopes, err := l.scopesAt(start, pc, exact)
	for i := 0; i < len(scopes) && err == nil; i++ {
		frame := Frame{Frame: runtime.Frame{Kind: runtime.Inlined, BCI: scopes[i].BCI, PC: pc}}
		if i == len(scopes)-1 {
			frame.Kind = runtime.Compiled
		}
		if err = l.nameFrame(&frame.Frame, scopes[i].Method); err == nil {
			calls = append(calls, frame)
		}
	}
	l.gap("the Java calls at "+pc.String(), err)
	return calls
}

func (l *locator) scopesAt(start, pc Address, exact bool) ([]code.Scope, error) {
	if finder := l.codeFinder(); finder != nil {
		routine, err := finder.RoutineAt(start)
		if routine == nil {
			return nil, err
		}
		return finder.ScopesAt(routine, pc, exact)
	}
	blob, err := l.blobAt(start)
	if err != nil {
		return nil, err
	}
	if point, _, err := blob.Compiled.PointAt(pc); err != nil || exact && !point.Exact {
		return nil, err
	}
	return frames.ScopesNear(l.model.Universe, blob, pc)
}

func (m *moment) blobAt(addr Address) (*code.Blob, error) {
	cache, err := code.Of(m.db)
	if err != nil {
		return nil, err
	}
	return cache.Find(addr)
}

func (l *locator) nameFrame(frame *runtime.Frame, methodAddress Address) error {
	method, err := l.model.Method(methodAddress)
	if err != nil {
		return err
	}
	frame.Class, frame.Method, frame.Descriptor = method.Holder.Name, method.Name, method.Descriptor
	if frame.File, err = method.Holder.SourceFile(); err == nil {
		frame.Line, err = method.Line(frame.BCI)
	}
	return err
}

type codelet struct {
	_           types.Struct `vm:"InterpreterCodelet"`
	Size        int          `vm:"_size"`
	Description string       `vm:"_description"`
	HeaderSize  int          `vm:"sizeof InterpreterCodelet"`
}

// codeletAt returns "" for an address outside the interpreter.
func (l *locator) codeletAt(interpreter debugger.Range, addr Address) (string, debugger.Range) {
	for at := interpreter.Start; interpreter.Contains(addr); {
		c, err := types.Read[codelet](l.db, at)
		if err != nil || c.Size <= 0 {
			break
		}
		if end := at.Plus(c.Size); addr < end {
			return c.Description, debugger.Range{Start: at.Plus(c.HeaderSize), End: end}
		}
		at = at.Plus(c.Size)
	}
	return "", debugger.Range{}
}

// stubEntries names the entries that the VM exports, within the few large blobs that hold them all.
func (l *locator) stubEntries() map[Address]string {
	entries := map[Address]string{}
	routines, _ := l.db.Type("StubRoutines")
	for _, field := range routines.Fields {
		if entry, err := l.db.Memory().Pointer(field.Address); err == nil {
			entries[entry] = "StubRoutines::" + field.Name
		}
	}
	return entries
}
