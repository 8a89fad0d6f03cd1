package vthread

import (
	"iter"
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/stack"
)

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
func headerOf(words obj.Ref) *chunkHeader {
	return layout.At[chunkHeader](words.Oop().Field(layout.ElementsOffset))
}

// continuationEntry finds the innermost frame of enterSpecial.
func continuationEntry(t *rt.Thread) (fp layout.Address, pin Pin) {
	for a := range stack.Activations(t.Java.Anchor) {
		if a.PC == layout.EntryPC {
			break
		}
		if m := a.Method(); m != nil && m.Intrinsic == meta.EnterContinuation {
			if continuation := obj.Ref(stack.LocalAddress(a.SP, 0)); t.Get(continuation, "pin_count").Int() > 0 {
				return a.SP, InCriticalSection
			}
			return a.SP, NotPinned
		}
	}
	return 0, UnderNativeFrame
}

// Pinned says whether the running continuation could yield.
func Pinned(t *rt.Thread) Pin {
	_, pin := continuationEntry(t)
	return pin
}

// A frozenStack is a chunk that has been allocated for the running continuation.
type frozenStack struct {
	entry             layout.Address
	places            []layout.Address
	chunk             obj.Ref
	words, references obj.Ref
	loaders           []*meta.Loader
}

// prepareFreeze does all of freezing that can fail.
func prepareFreeze(t *rt.Thread, entry layout.Address) *frozenStack {
	known := &t.VM.Known
	f := &frozenStack{entry: entry}
	for a := range stack.Activations(t.Java.Anchor) {
		if a.SP == entry {
			break
		}
		a.VisitReferences(func(slot *layout.Oop) {
			f.places = append(f.places, layout.AddressOf(slot))
		}, func(k *layout.Klass) {
			if loader := meta.ClassOfKlass(k).Loader; !loader.IsPrivileged() && !slices.Contains(f.loaders, loader) {
				f.loaders = append(f.loaders, loader)
			}
		})
	}
	size := (layout.SizeOf[chunkHeader]()+int(entry-t.StackTop()))/layout.WordSize + len(f.places)
	continuation := obj.Ref(stack.LocalAddress(entry, 0))
	f.chunk = t.Get(continuation, "tail").Ref()
	f.words = t.Get(f.chunk, "words").Ref()
	if f.words == obj.Null || f.words.Len() < size {
		f.words = t.NewArray(meta.PrimitiveArray(classfile.ArrayOfLong), size)
	}
	f.references = t.NewObjectArray(known.Object, len(f.places)+len(f.loaders))
	return f
}

// freeze moves the frames into the chunk, and leaves enterSpecial as the top frame.
func freeze(t *rt.Thread, f *frozenStack) {
	t.InflateAll()
	top := t.StackTop()
	header := headerOf(f.words)
	*header = chunkHeader{
		t.Java.Anchor.PC, int32(t.Java.Anchor.SP - top), int32(f.entry-top) / layout.WordSize, int64(len(f.places)),
	}
	copy(header.stack(), layout.SliceAt[uint64](top, int(header.Words)))
	references := f.references.Oop()
	for i, place := range f.places {
		header.places()[i] = place - top
		heap.Store(references.Slot(i), *place.Oop())
	}
	for i, loader := range f.loaders {
		heap.Store(references.Slot(len(f.places)+i), loader.Object().Oop())
	}
	meta.SetField(f.chunk, "words", f.words.Value())
	meta.SetField(f.chunk, "references", f.references.Value())
	meta.SetField(f.chunk, "bottom", obj.Int(header.Words))
	countFrozen(t, f.entry, 1)
	t.Java.Anchor = layout.Anchor{SP: f.entry}
}

// countFrozen keeps the code of the frames below an entry from being freed while no stack has them.
func countFrozen(t *rt.Thread, entry layout.Address, step int32) {
	for a := stack.Activation(t.Java.Anchor); a.SP != entry; a = a.Caller() {
		if compiled := a.Code(); compiled != nil {
			compiled.Frozen.Add(step)
		}
	}
}

func (h *chunkHeader) stack() []uint64 {
	return layout.SliceAt[uint64](layout.AddressOf(h).Plus(layout.SizeOf[chunkHeader]()), int(h.Words))
}

func (h *chunkHeader) places() []layout.Address {
	afterWords := layout.AddressOf(h).Plus(layout.SizeOf[chunkHeader]() + int(h.Words)*layout.WordSize)
	return layout.SliceAt[layout.Address](afterWords, int(h.References))
}

// Yield freezes the running continuation, unless it is pinned.
func Yield(t *rt.Thread) Pin {
	defer t.Release(t.Mark())
	entry, pin := continuationEntry(t)
	if pin == NotPinned {
		freeze(t, prepareFreeze(t, entry))
	}
	return pin
}

// BeginContinuation marks the continuation of the top frame, an enterSpecial, as started.
func BeginContinuation(t *rt.Thread) {
	defer t.Release(t.Mark())
	continuation := obj.Ref(stack.LocalAddress(t.Java.Anchor.SP, 0))
	meta.SetField(continuation, "tail", t.New(t.BootClass("jdk/internal/vm/StackChunk")).Value())
}

// Thaw puts a continuation's frames back below the top frame, an enterSpecial.
func Thaw(t *rt.Thread) {
	defer t.Release(t.Mark())
	entry := t.Java.Anchor.SP
	continuation := obj.Ref(stack.LocalAddress(entry, 0))
	chunk := t.Get(continuation, "tail").Ref()
	header := headerOf(t.Get(chunk, "words").Ref())
	top := entry.Plus(-int(header.Words) * layout.WordSize)
	if top < t.StackLimit() {
		t.ThrowStackOverflow()
	}
	copy(layout.SliceAt[uint64](top, int(header.Words)), header.stack())
	references := t.Get(chunk, "references").Ref().Oop()
	for i, place := range header.places() {
		*(top + place).Oop() = references.Slot(i).Reference()
	}
	meta.SetField(chunk, "references", obj.Null.Value())
	meta.SetField(chunk, "bottom", obj.Int(0))
	t.Java.Anchor = layout.Anchor{PC: header.PC, SP: top.Plus(int(header.Anchor))}
	countFrozen(t, entry, -1)
}

// FrozenFrames yields the frames of a continuation that has yielded. Their locks are not valid.
func FrozenFrames(t *rt.Thread, continuation obj.Ref) iter.Seq[stack.Frame] {
	return func(yield func(stack.Frame) bool) {
		chunk := t.Get(continuation, "tail").Ref()
		if chunk == obj.Null || t.Get(chunk, "references").Ref() == obj.Null {
			return
		}
		header := headerOf(t.Get(chunk, "words").Ref())
		top := layout.AddressOf(&header.stack()[0])
		end := top.Plus(int(header.Words) * layout.WordSize)
		for a := range stack.Activations(layout.Anchor{PC: header.PC, SP: top.Plus(int(header.Anchor))}) {
			if a.SP == end || !a.Frames(yield) {
				return
			}
		}
	}
}
