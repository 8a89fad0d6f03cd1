package frames

import (
	"cmp"
	"errors"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/code"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A chunk is an object that holds some of a virtual thread's frames.
type chunk struct {
	frames debugger.Range
	// end is that of the room for frames.
	end Address
	// collected says that the collector has made its references like those in any object.
	collected, compressed bool
	// hasArguments says that the top frame has yet to make its call. Otherwise no collection updates its arguments.
	hasArguments bool
}

func (h *hotSpot) WalkContinuation(continuation oops.Object) Stack {
	w := walk{hotSpot: h}
	w.Err = w.walkChunks(continuation)
	return w.Stack
}

func (w *walk) walkChunks(continuation oops.Object) error {
	bounds := w.bounds
	defer func() { w.chunk, w.bounds = nil, bounds }()
	object, err := continuation.Get("tail").Object()
	for seen := map[Address]bool{}; err == nil && !object.IsNull(); object, err = object.Get("parent").Object() {
		if seen[object.Address] {
			return corrupt("the stack chunks at %v loop", object.Address)
		}
		seen[object.Address] = true
		if w.chunk, err = w.readChunk(object); err != nil {
			return err
		}
		if w.bounds = w.chunk.frames; w.bounds.Size() <= 0 {
			continue
		}
		if err := w.walkChunk(); !errors.Is(err, errBottom) {
			return err
		}
	}
	return err
}

func (w *walk) readChunk(o oops.Object) (*chunk, error) {
	const gcMode, hasBitmap = 0x08, 0x10
	size, err1 := o.Get("size").Int()
	sp, err2 := o.Get("sp").Int()
	flags, err3 := o.Get("flags").Int()
	bottom, err4 := o.Get("bottom").Int()
	if !o.Has("bottom") {
		bottom, err4 = o.Get("argsize").Int()
		bottom = size - bottom
	}
	hasArguments, _ := o.Get("hasArgsAtTop").Bool() // from JDK 26
	start := o.Address.Plus(o.Klass.Base)
	return &chunk{
		frames: debugger.Range{Start: start.Word(sp), End: start.Word(bottom)}, end: start.Word(size),
		collected: flags&gcMode != 0, compressed: flags&hasBitmap != 0 && w.u.RefSize == 4, hasArguments: hasArguments,
	}, cmp.Or(err1, err2, err3, err4)
}

func (w *walk) walkChunk() error {
	at, err := w.callerAt(w.chunk.frames.Start)
	for err == nil {
		// The saved frame pointer of an interpreted frame counts words from its own slot.
		if w.code.Interpreter.Contains(at.pc) {
			at.fp = at.sp.Word(-2).Word(int(at.fp))
		}
		sp := at.sp
		if at, err = w.step(at); err == nil && at.sp <= sp {
			err = corrupt("the frame at %v has no caller above it", sp)
		}
	}
	return err
}

func isContinuationEntry(m *oops.Method) bool {
	return m.Name == "enterSpecial" && m.Holder.Name == "jdk.internal.vm.Continuation"
}

// isReturnBarrier reports whether the blob holds the stub that a virtual thread returns
// to when its next frames are still in the heap. No other stub is a caller of Java code.
func (w *walk) isReturnBarrier(blob *code.Blob) bool {
	return w.thread.Mounted != 0 && len(w.Frames) > 0 && strings.Contains(strings.ToLower(blob.Name), "continuation")
}

// stepIntoContinuation adds the frames that are in the heap, and returns the carrier's frame that runs them.
func (w *walk) stepIntoContinuation(at cursor) (cursor, error) {
	virtual, err := w.u.InHandle(w.thread.Mounted)
	if err != nil {
		return cursor{}, err
	}
	continuation, err := virtual.GetFrom("java.lang.VirtualThread", "cont").Object()
	if err == nil {
		err = w.walkChunks(continuation)
	}
	if err != nil {
		return cursor{}, err
	}
	return w.continuationEntry(at)
}

// continuationEntry finds the frame of Continuation.enterSpecial. It is a
// ContinuationEntry, which the thread points to with a field that not every VM exports.
// Each field that points just above at is tried, and the frame must lead to Continuation.run.
func (w *walk) continuationEntry(at cursor) (cursor, error) {
	const maxArgumentWords, minEntryWords, maxEntryWords, enterSpecialArguments = 512, 8, 16, 3
	layout, err := types.Globals[struct {
		Size int `vm:"sizeof JavaThread"`
	}](w.u.DB)
	fields, fieldsErr := w.u.Memory.Pointers(w.address, layout.Size/debugger.WordSize)
	for _, entry := range fields {
		if entry < at.sp || entry > at.sp.Word(maxArgumentWords) {
			continue
		}
		for words := minEntryWords; words <= maxEntryWords; words += 2 {
			caller, err := w.callerAt(entry.Word(words))
			trial := *w
			trial.Frames = nil
			if err == nil {
				_, err = trial.step(caller)
			}
			if err == nil && len(trial.Frames) > 0 && trial.Frames[0].Method.String() == "jdk.internal.vm.Continuation.run" {
				w.Mounted = len(w.Frames)
				caller.arguments = enterSpecialArguments
				return caller, nil
			}
		}
	}
	return cursor{}, cmp.Or(err, fieldsErr, corrupt("the carrier's frames below %v cannot be found", at.sp))
}
