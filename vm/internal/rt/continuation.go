package rt

import (
	"iter"
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
)

// A continuation's frames run on the thread's own stack, below a frame of
// enterSpecial. Yielding copies them into a StackChunk as two ordinary arrays, so
// the collector need not know of frozen frames: the words, and the references
// among them. The words start with a header and end with the references' places.

// A Pin is why a continuation cannot yield. The numbers are the class library's.
type Pin int32

// The reasons.
const (
	NotPinned         Pin = 0
	InCriticalSection Pin = 2
	UnderNativeFrame  Pin = 3
)

type chunkHeader layout.ChunkHeader

// headerOf views the start of a chunk's words until the next safepoint.
func headerOf(words Ref) *chunkHeader {
	return layout.At[chunkHeader](words.Oop().Field(layout.ElementsOffset))
}

// continuationEntry finds the innermost frame of enterSpecial.
func (t *Thread) continuationEntry() (fp layout.Address, pin Pin) {
	for a := range activations(t.Java.Anchor) {
		if a.PC == layout.EntryPC {
			break
		}
		if m := a.method(); m != nil && m.Intrinsic == EnterContinuation {
			if continuation := Ref(LocalAddress(a.SP, 0)); t.Get(continuation, "pin_count").Int() > 0 {
				return a.SP, InCriticalSection
			}
			return a.SP, NotPinned
		}
	}
	return 0, UnderNativeFrame
}

// Pinned says whether the running continuation could yield.
func (t *Thread) Pinned() Pin {
	_, pin := t.continuationEntry()
	return pin
}

// A frozenStack is a chunk that has been allocated for the running continuation.
type frozenStack struct {
	entry             layout.Address
	places            []layout.Address
	chunk             Ref
	words, references Ref
	loaders           []*Loader
}

// prepareFreeze does all of freezing that can fail.
func (t *Thread) prepareFreeze(entry layout.Address) *frozenStack {
	known := &t.VM.Known
	f := &frozenStack{entry: entry}
	for a := range activations(t.Java.Anchor) {
		if a.SP == entry {
			break
		}
		a.visitReferences(func(slot *layout.Oop) { f.places = append(f.places, layout.AddressOf(slot)) }, func(k *layout.Klass) {
			if loader := ClassOfKlass(k).Loader; !loader.IsPrivileged() && !slices.Contains(f.loaders, loader) {
				f.loaders = append(f.loaders, loader)
			}
		})
	}
	size := (layout.SizeOf[chunkHeader]()+int(entry-t.StackTop()))/layout.WordSize + len(f.places)
	continuation := Ref(LocalAddress(entry, 0))
	f.chunk = t.Get(continuation, "tail").Ref()
	f.words = t.Get(f.chunk, "words").Ref()
	if f.words == Null || f.words.Len() < size {
		f.words = t.NewArray(PrimitiveArray(classfile.ArrayOfLong), size)
	}
	f.references = t.NewObjectArray(known.Object, len(f.places)+len(f.loaders))
	return f
}

// freeze moves the frames into the chunk, and leaves enterSpecial as the top frame.
func (t *Thread) freeze(f *frozenStack) {
	t.InflateAll()
	top := t.StackTop()
	header := headerOf(f.words)
	*header = chunkHeader{t.Java.Anchor.PC, int32(t.Java.Anchor.SP - top), int32(f.entry-top) / layout.WordSize, int64(len(f.places))}
	copy(header.stack(), layout.SliceAt[uint64](top, int(header.Words)))
	references := f.references.Oop().References()
	for i, place := range f.places {
		header.places()[i], references[i] = place-top, *place.Oop()
	}
	for i, loader := range f.loaders {
		references[len(f.places)+i] = loader.Object().Oop()
	}
	heap.MarkCards(layout.Address(f.references.Oop()), f.references.Oop().Size())
	Set(f.chunk, "words", f.words.Value())
	Set(f.chunk, "references", f.references.Value())
	Set(f.chunk, "bottom", Int(header.Words))
	t.countFrozen(f.entry, 1)
	t.Java.Anchor = layout.Anchor{SP: f.entry}
}

// countFrozen keeps the code of the frames below an entry from being freed while no stack has them.
func (t *Thread) countFrozen(entry layout.Address, step int32) {
	for a := activation(t.Java.Anchor); a.SP != entry; a = a.sender() {
		if compiled := a.compiled(); compiled != nil {
			compiled.Frozen.Add(step)
		}
	}
}

func (h *chunkHeader) stack() []uint64 {
	return layout.SliceAt[uint64](layout.AddressOf(h).Plus(layout.SizeOf[chunkHeader]()), int(h.Words))
}

func (h *chunkHeader) places() []layout.Address {
	return layout.SliceAt[layout.Address](layout.AddressOf(h).Plus(layout.SizeOf[chunkHeader]()+int(h.Words)*layout.WordSize), int(h.References))
}

// Yield freezes the running continuation, unless it is pinned.
func (t *Thread) Yield() Pin {
	defer t.Release(t.Mark())
	entry, pin := t.continuationEntry()
	if pin == NotPinned {
		t.freeze(t.prepareFreeze(entry))
	}
	return pin
}

// BeginContinuation marks the continuation of the top frame, an enterSpecial, as started.
func (t *Thread) BeginContinuation() {
	defer t.Release(t.Mark())
	continuation := Ref(LocalAddress(t.Java.Anchor.SP, 0))
	Set(continuation, "tail", t.New(t.BootClass("jdk/internal/vm/StackChunk")).Value())
}

// Thaw puts a continuation's frames back below the top frame, an enterSpecial.
func (t *Thread) Thaw() {
	defer t.Release(t.Mark())
	entry := t.Java.Anchor.SP
	continuation := Ref(LocalAddress(entry, 0))
	chunk := t.Get(continuation, "tail").Ref()
	header := headerOf(t.Get(chunk, "words").Ref())
	top := entry.Plus(-int(header.Words) * layout.WordSize)
	if top < t.StackLimit() {
		t.ThrowStackOverflow()
	}
	copy(layout.SliceAt[uint64](top, int(header.Words)), header.stack())
	references := t.Get(chunk, "references").Ref().Oop().References()
	for i, place := range header.places() {
		*(top + place).Oop() = references[i]
	}
	Set(chunk, "references", Null.Value())
	Set(chunk, "bottom", Int(0))
	t.Java.Anchor = layout.Anchor{PC: header.PC, SP: top.Plus(int(header.Anchor))}
	t.countFrozen(entry, -1)
}

// FrozenFrames yields the frames of a continuation that has yielded. Their locks are not valid.
func (t *Thread) FrozenFrames(continuation Ref) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		chunk := t.Get(continuation, "tail").Ref()
		if chunk == Null || t.Get(chunk, "references").Ref() == Null {
			return
		}
		header := headerOf(t.Get(chunk, "words").Ref())
		top := layout.AddressOf(&header.stack()[0])
		end := top.Plus(int(header.Words) * layout.WordSize)
		for a := range activations(layout.Anchor{PC: header.PC, SP: top.Plus(int(header.Anchor))}) {
			if a.SP == end || !a.frames(yield) {
				return
			}
		}
	}
}
