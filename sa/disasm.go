package sa

import (
	"context"
	"encoding/hex"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// A Span says how many instructions to decode around an address.
type Span struct {
	// Before is as far as the start of the method or function, if that is known.
	Before int
	// After includes the one at the address. It stops at the end of generated code.
	After int
}

// A MachineInstruction is one of the target's processor.
type MachineInstruction struct {
	Address Address `json:"address"`
	// Bytes are in hex, and Text is in Intel's syntax for x86-64 and in GNU's for arm64.
	Bytes string `json:"bytes"`
	Text  string `json:"text"`
	// Target is what it calls or refers to, outside its own method or function.
	Target *Place `json:"target,omitempty"`
	// Frames are the Java calls that the compiler recorded at its end, innermost first.
	Frames []Frame `json:"frames,omitempty"`
}

// A Disassembly is the result of Disassemble.
type Disassembly struct {
	Place        Place                `json:"place"`
	Instructions []MachineInstruction `json:"instructions"`
	Partial
}

// Disassemble decodes the machine code around an address.
func (j *JVM) Disassemble(ctx context.Context, addr Address, span Span) (*Disassembly, error) {
	if j.file != nil {
		return nil, j.lacks("machine code")
	}
	if span.Before < 0 || span.After < 1 {
		return nil, debugger.Errorf(debugger.Usage, "ask for at least one instruction")
	}
	listing := &Disassembly{}
	return whole(listing, j.withLocator(ctx, &listing.Partial, func(l *locator) error {
		listing.Place = l.locate(addr)
		extent := l.extentOf(listing.Place)
		if _, generated := l.codeAt(addr); generated.Size() == 0 && span.After > maxPeek/l.model.Arch.MaxLength {
			return debugger.Errorf(debugger.Usage,
				"%v is in no compiled method or stub, so its end is not known; give a count", addr)
		}
		if !extent.Contains(addr) {
			// The address of a compiled method's header stands for its code.
			addr = extent.Start
		}
		size := min(extent.Size(), int(addr-extent.Start)+min(span.After, maxPeek)*l.model.Arch.MaxLength, maxPeek)
		text, err := readAsFarAsPossible(l.db.Memory(), extent.Start, size, int(addr-extent.Start)+1, l.Partial)
		if err == nil {
			listing.Instructions = l.decode(text, extent.Start, addr, span)
		}
		return err
	}))
}

// extentOf spans the code around a place, from the earliest instruction that is known to be one.
func (l *locator) extentOf(place Place) debugger.Range {
	if _, extent := l.codeAt(place.Address); extent.Size() > 0 {
		if place.Kind == InInterpreter {
			extent.Start = l.skipPadding(extent.Start, place.Address)
		}
		if place.Kind == InStub && extent.Contains(place.Address) && extent.Size() > maxOneStub {
			extent.Start = place.Address
		}
		return extent
	}
	mapping, mapped := debugger.MappingAt(l.mappings, place.Address)
	switch {
	case !mapped:
		return debugger.Range{Start: place.Address, End: place.Address + 1}
	case place.Kind == InSymbol:
		return debugger.Range{Start: place.Start, End: mapping.End}
	}
	return debugger.Range{Start: place.Address, End: mapping.End}
}

// maxOneStub tells a stub from a blob of many, with data between them.
const maxOneStub = 4096

// skipPadding finds a codelet's first instruction. Its alignment is not exported, and the gap is all zeros or traps.
func (l *locator) skipPadding(start, limit Address) Address {
	for ; start < limit; start = start.Word(1) {
		if word, err := l.db.Memory().Pointer(start); err != nil || word != 0 && word != 0xcccccccccccccccc {
			break
		}
	}
	return start
}

func (l *locator) decode(text []byte, start, addr Address, span Span) []MachineInstruction {
	var starts []Address
	at := start
	for at < addr {
		starts, at = append(starts, at), at.Plus(l.model.Arch.Decode(text[at-start:], uint64(at)).Length)
	}
	// Instructions that do not lead to the address are not the ones that ran before it.
	if before := min(span.Before, len(starts)); at == addr && before > 0 {
		at = starts[len(starts)-before]
	} else {
		at = addr
	}
	home := l.locate(addr)
	var list []MachineInstruction
	for after := 0; after < span.After && int(at-start) < len(text); {
		decoded := l.model.Arch.Decode(text[at-start:], uint64(at))
		inst := MachineInstruction{Address: at, Bytes: hex.EncodeToString(text[at-start:][:decoded.Length]), Text: decoded.Text}
		if target := l.locate(Address(decoded.Target)); target.Start != home.Start ||
			!slices.Contains([]PlaceKind{InCompiled, InSymbol, InInterpreter}, home.Kind) {
			inst.Target = known(target)
		}
		if at >= addr {
			after++
		}
		if at = at.Plus(decoded.Length); home.Kind == InCompiled && len(home.Frames) > 0 {
			inst.Frames = l.callsAt(home.Start, at, true)
		}
		list = append(list, inst)
	}
	return list
}
