package frames

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// anchored walks the stacks of this project's own VM. They hold only Java frames,
// and each frame, like each thread, names the next by an anchor.
type anchored struct {
	u *oops.Universe
	anchorKinds
	codeMap
}

type anchorKinds struct {
	Interpreted Address `vm:"FrameAnchor::interpreted_pc"`
	// Entry marks where the VM called Java. The stack has the anchor before that.
	Entry Address `vm:"FrameAnchor::entry_pc"`
	// Running marks a thread that is in compiled code. Any other value is a return address there.
	Running Address `vm:"FrameAnchor::running_pc"`
}

type frameAnchor struct {
	_  types.Struct `vm:"FrameAnchor"`
	PC Address      `vm:"_pc"`
	SP Address      `vm:"_sp"`
}

func newAnchored(u *oops.Universe) (Walker, error) {
	kinds, err := types.Globals[anchorKinds](u.DB)
	code, codeErr := types.Globals[codeMap](u.DB)
	return &anchored{u, kinds, code}, cmp.Or(err, codeErr)
}

// An anchoredWalk is one pass over a stack, or over a copy of one in the heap.
type anchoredWalk struct {
	*anchored
	Stack
	bounds debugger.Range
	// moved has the current references of a copy, by slot. Its own words are stale.
	moved map[Address]Address
}

func (a *anchored) Walk(thread Address, cpu *debugger.CPU) Stack {
	raw, err := types.Read[struct {
		_    types.Struct `vm:"JavaThread"`
		Top  types.Place  `vm:"_top_frame"`
		Base Address      `vm:"_stack_base"`
		Size int          `vm:"_stack_size"`
	}](a.u.DB, thread)
	top, topErr := types.Read[frameAnchor](a.u.DB, Address(raw.Top))
	if err := cmp.Or(err, topErr); err != nil {
		return Stack{Err: err}
	}
	w := anchoredWalk{anchored: a, bounds: debugger.Range{Start: raw.Base.Plus(-raw.Size), End: raw.Base}}
	if top.PC == a.Running {
		top, w.Err = w.firstAnchor(cpu)
	}
	w.run(top)
	return w.Stack
}

// chunkHeader starts the long[] in which a virtual thread keeps its frames. The
// frames follow, and then the offset among them of each reference.
type chunkHeader struct {
	_          types.Struct `vm:"StackChunkHeader"`
	PC         Address      `vm:"_pc"`
	Anchor     int          `vm:"_sp_offset"`
	Words      int          `vm:"_words"`
	References int          `vm:"_references"`
	Size       int          `vm:"sizeof StackChunkHeader"`
}

func (a *anchored) WalkContinuation(continuation oops.Object) Stack {
	chunk, err := continuation.Get("tail").Object()
	if err != nil || chunk.IsNull() {
		return Stack{Err: err}
	}
	references, err := chunk.Get("references").Object()
	if err != nil || references.IsNull() {
		return Stack{Err: err}
	}
	words, err := chunk.Get("words").Object()
	if err != nil {
		return Stack{Err: err}
	}
	w := anchoredWalk{anchored: a, moved: map[Address]Address{}}
	if top, err := w.openChunk(words, references); err != nil {
		w.Err = err
	} else {
		w.run(top)
	}
	return w.Stack
}

func elementsOf(array oops.Object) (debugger.Range, error) {
	length, err := array.Length()
	if err != nil {
		return debugger.Range{}, err
	}
	start := array.Address.Plus(array.Klass.Base)
	return debugger.Range{Start: start, End: start.Plus(length << array.Klass.ElementShift)}, nil
}

func (w *anchoredWalk) openChunk(words, references oops.Object) (frameAnchor, error) {
	data, dataErr := elementsOf(words)
	current, currentErr := elementsOf(references)
	header, err := types.Read[chunkHeader](w.u.DB, data.Start)
	if err := cmp.Or(dataErr, currentErr, err); err != nil {
		return frameAnchor{}, err
	}
	w.bounds.Start = data.Start.Plus(header.Size)
	w.bounds.End = w.bounds.Start.Word(header.Words)
	if header.Words < 0 || header.References < 0 || w.bounds.End.Word(header.References) > data.End ||
		current.Start.Plus(header.References*w.u.RefSize) > current.End {
		return frameAnchor{}, corrupt("the frames in the array at %v make no sense", words.Address)
	}
	offsets, err := w.u.Memory.Pointers(w.bounds.End, header.References)
	for i := 0; i < len(offsets) && err == nil; i++ {
		element := oops.Field{Type: oops.Reference, Offset: references.Klass.Base + i*w.u.RefSize}
		w.moved[w.bounds.Start+offsets[i]], err = references.Target(element)
	}
	return frameAnchor{PC: header.PC, SP: w.bounds.Start.Plus(header.Anchor)}, err
}

func (w *anchoredWalk) run(at frameAnchor) {
	w.LastSP = at.SP
	for floor := w.bounds.Start; w.Err == nil && at.SP != 0 && (w.moved == nil || at.SP != w.bounds.End); {
		if at.SP < floor || at.SP >= w.bounds.End {
			w.Err = corrupt("the frame at %v is not above the one that it called", at.SP)
			return
		}
		floor = at.SP.Word(1)
		switch at.PC {
		case w.Entry:
			at, w.Err = types.Read[frameAnchor](w.u.DB, at.SP)
		case w.Interpreted:
			at, w.Err = w.stepInterpreted(at.SP)
		case w.ReturnStub:
			at, w.Err = w.stepLink(at.SP)
		default:
			at, w.Err = w.stepCompiled(at, false)
		}
	}
}

func (w *anchoredWalk) reference(slot Address) (oops.Object, error) {
	if w.moved != nil {
		return w.u.Object(w.moved[slot])
	}
	addr, err := w.u.Memory.Pointer(slot)
	if err != nil {
		return oops.Object{}, err
	}
	return w.u.Object(addr)
}
