package hprof

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
	"example.com/jvmsa/sa/runtime"
)

// A Dump is what to write.
type Dump struct {
	Model   *model.Model
	Objects heap.Objects
	Roots   *roots.Set
	Threads []*runtime.JavaThread
	Time    time.Time
	// Redact writes zeros for every primitive value, and so for the characters of every string.
	Redact   bool
	Progress heap.Progress
}

// An Outcome says how a dump went.
type Outcome struct {
	Bytes int64
	// Gaps say what the file lacks, though it is well formed.
	Gaps []error
}

// A writer is copied for each goroutine that walks the heap. Only the segment is then its own.
type writer struct {
	// segment gathers objects until there are enough for a record.
	segment buffer
	Dump
	*output
	// classes are by Klass.Index.
	classes []*class
	// serials and threads have the numbers by which records name a class and a thread.
	serials map[string]int
	threads map[*runtime.JavaThread]int
	// sticky has the mirrors of the boot loader's classes.
	sticky map[id]bool
	*gaps
}

// gaps keeps the first problem with each sort of thing.
type gaps struct {
	mu    sync.Mutex
	sorts []string
	found []error
}

func (g *gaps) gap(what string, err error) {
	if err != nil {
		g.add(what, err)
	}
}

func (g *gaps) add(what string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.sorts, what) {
		g.sorts, g.found = append(g.sorts, what), append(g.found, fmt.Errorf("%s: %w", what, err))
	}
}

// Write streams the dump.
func (d Dump) Write(to io.Writer) (Outcome, error) {
	buffered := bufio.NewWriterSize(to, 64<<10)
	w := &writer{
		Dump: d, output: &output{w: buffered, strings: map[string]id{}},
		serials: map[string]int{}, threads: map[*runtime.JavaThread]int{}, sticky: map[id]bool{}, gaps: &gaps{},
	}
	w.write(buffer("JAVA PROFILE 1.0.2\x00").u4(idSize).id(id(d.Time.UnixMilli())))
	w.record(tagTrace, buffer{}.u4(noTrace).u4(0).u4(0))
	w.declareClasses()
	w.declareThreads()
	w.dumpClasses()
	err := cmp.Or(w.flushIfOver(0), w.dumpObjects())
	if w.err == nil && debugger.KindOf(err) == debugger.Interrupted {
		// What has been written is still a dump.
		w.gap("objects", err)
		err = nil
	}
	w.dumpRoots()
	err = cmp.Or(err, w.flushIfOver(0))
	w.header(tagSegmentEnd, 0)
	err = cmp.Or(err, w.err, buffered.Flush())
	return Outcome{Bytes: w.written, Gaps: w.found}, err
}

// declareThreads writes a stack trace for each thread, numbered one after the thread.
// No two frames share an id, since readers hang each frame's variables on it.
func (w *writer) declareThreads() {
	const unknownLine, nativeLine = -1, -3
	var frameID id
	for i, t := range w.Threads {
		w.threads[t] = i + 1
		frames, err := t.Frames()
		w.gap("stack traces", err)
		trace := buffer{}.u4(noTrace + i + 1).u4(i + 1).u4(len(frames))
		for _, f := range frames {
			line := cmp.Or(f.Line, unknownLine)
			if f.Kind == runtime.Native {
				line = nativeLine
			}
			frameID++
			w.record(tagFrame, buffer{}.id(frameID).id(w.text(f.Method)).id(w.text(f.Descriptor)).
				id(w.text(cmp.Or(f.File, "Unknown Source"))).u4(w.serials[f.Class]).u4(line))
			trace = trace.id(frameID)
		}
		w.record(tagTrace, trace)
	}
}

func (w *writer) dumpRoots() {
	for _, t := range w.Threads {
		if t.Object != 0 {
			w.segment = w.segment.tag(tagRootThread).id(t.Object).u4(w.threads[t]).u4(noTrace + w.threads[t])
		}
		if t.Virtual && t.Carrier == nil {
			w.gap("the frames of virtual threads", w.dumpSuspended(t))
		}
	}
	for _, root := range w.Roots.Roots {
		w.dumpRoot(root)
	}
}

// dumpSuspended makes roots of what an unmounted thread's frames hold, as the format has no stack chunks.
func (w *writer) dumpSuspended(t *runtime.JavaThread) error {
	walker, err := w.Model.Walker()
	continuation, continuationErr := oops.ValueOf(w.Model.Object(t.Object)).Get("cont").Object()
	if err := cmp.Or(err, continuationErr); err != nil {
		return err
	}
	for depth, frame := range walker.WalkContinuation(continuation).Frames {
		objects, frameErr := w.Roots.Held(frame)
		for _, object := range objects {
			w.dumpRoot(roots.Root{Kind: roots.Stack, Object: object, Thread: t, Depth: depth})
		}
		err = cmp.Or(err, frameErr)
	}
	return err
}

func (w *writer) dumpRoot(root roots.Root) {
	const noFrame = -1
	switch thread := w.threads[root.Thread]; {
	case root.Kind == roots.Thread:
	case root.Kind == roots.Class:
		// Readers take a sticky class for the system's. Any other is held by its loader.
		if w.sticky[root.Object] {
			w.segment = w.segment.tag(tagRootClass).id(root.Object)
		}
	case root.Kind == roots.JNIGlobal:
		w.segment = w.segment.tag(tagRootJNIGlobal).id(root.Object).id(root.Handle)
	case root.Kind == roots.JNILocal && thread != 0:
		w.segment = w.segment.tag(tagRootJNILocal).id(root.Object).u4(thread).u4(noFrame)
	case root.Kind == roots.Stack && thread != 0:
		w.segment = w.segment.tag(tagRootFrame).id(root.Object).u4(thread).u4(root.Depth)
	default:
		w.segment = w.segment.tag(tagRootUnknown).id(root.Object)
	}
	_ = w.flushIfOver(segmentSize) // the error sticks
}
