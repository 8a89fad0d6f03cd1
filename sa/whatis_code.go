package sa

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

func (l *locator) inCode(addr Address) *Place {
	place, _ := l.codeAt(addr)
	return place
}

// codeAt also returns the instructions of the piece of generated code that addr is in.
func (l *locator) codeAt(addr Address) (*Place, debugger.Range) {
	cache, err := code.Of(l.db)
	if debugger.KindOf(err) != debugger.Unsupported {
		l.gap("the code cache", err)
	}
	if err != nil || !cache.Contains(addr) {
		return nil, debugger.Range{}
	}
	if name, codelet := l.codeletAt(cache.Interpreter, addr); name != "" {
		return &Place{Kind: InInterpreter, Start: codelet.Start, Name: name, Summary: fmt.Sprintf("in the interpreter's code for %q", name)}, codelet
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
		l.describeCompiled(place, blob, addr)
	}
	if blob.Code.Contains(addr) {
		place.Summary = strings.Replace(place.Summary, place.Name, offsetFrom(place.Name, place.Start, addr), 1)
	} else {
		place.Start, place.Summary = blob.Address, "data of the "+place.Summary
	}
	return place, blob.Code
}

func (l *locator) describeCompiled(place *Place, blob *code.Blob, addr Address) {
	compiled := blob.Compiled
	method, err := l.model.Method(compiled.Method)
	if place.Kind, place.Name = InCompiled, "<unloaded>"; err == nil {
		place.Name = method.String()
	}
	place.Summary = fmt.Sprintf("compiled method %s (compilation %d, tier %d)", place.Name, compiled.CompileID, compiled.Tier)
	if err == nil && !method.IsNative() && blob.Code.Contains(addr) {
		place.Frames = l.callsAt(compiled, addr, false)
	}
}

// callsAt returns the Java calls that compiled code records at an address, or unless exact, at the nearest.
func (l *locator) callsAt(compiled *code.Compiled, pc Address, exact bool) []Frame {
	point, found, err := compiled.PointAt(pc)
	var scopes []code.Scope
	if found && (point.Exact || !exact) {
		scopes, err = point.Scopes()
	}
	var frames []Frame
	for i := 0; i < len(scopes) && err == nil; i++ {
		frame := Frame{Frame: runtime.Frame{Kind: runtime.Inlined, BCI: scopes[i].BCI, PC: pc}}
		if i == len(scopes)-1 {
			frame.Kind = runtime.Compiled
		}
		if err = l.nameFrame(&frame.Frame, scopes[i].Method); err == nil {
			frames = append(frames, frame)
		}
	}
	l.gap("the Java calls at "+pc.String(), err)
	return frames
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
