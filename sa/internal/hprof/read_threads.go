package hprof

import (
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/roots"
	"example.com/jvmsa/sa/runtime"
)

// Threads reads those that were alive, which needs the index.
func (f *File) Threads() (threads []model.RecordedThread) {
	frames := 0
	f.threads = map[uint32]model.RecordedThread{}
	for _, e := range f.index.roots {
		// In a damaged file, every thread may name one long trace.
		if e.tag == tagRootThread && e.object != 0 && frames < len(f.data)/f.ids.Size {
			c := f.cursor(e.body)
			serial, trace := c.u4(), c.u4()
			t := model.RecordedThread{Object: e.object, Frames: f.trace(trace)}
			threads, f.threads[serial] = append(threads, t), t
			frames += len(t.Frames)
		}
	}
	for _, e := range f.index.roots {
		if _, frame, _ := f.holderOf(e); frame != nil && f.index.objects.Has(e.object) {
			frame.Held = append(frame.Held, e.object)
		}
	}
	return threads
}

// holderOf returns the thread's object and the frame of a root, as far as it has them.
func (f *File) holderOf(e entry) (thread id, frame *model.RecordedFrame, depth int) {
	c := f.cursor(e.body)
	switch e.tag {
	case tagRootFrame:
		t, depth := f.threads[c.u4()], int(c.u4())
		if depth < len(t.Frames) {
			return t.Object, &t.Frames[depth], depth
		}
		return t.Object, nil, 0
	case tagRootThread, tagRootThreadBlock, tagRootJNILocal, tagRootNativeStack:
		return f.threads[c.u4()].Object, nil, 0
	}
	return 0, nil, 0
}

// Roots follows Threads.
func (f *File) Roots(threadOf func(object id) *runtime.JavaThread) (all []roots.Root) {
	for _, e := range f.index.roots {
		if !f.index.objects.Has(e.object) {
			continue
		}
		root := roots.Root{Object: e.object}
		thread, frame, depth := f.holderOf(e)
		switch root.Thread = threadOf(thread); {
		case e.tag == tagRootClass:
			root.Kind = roots.Class
		case e.tag == tagRootJNIGlobal:
			c := f.cursor(e.body)
			root.Kind, root.Handle = roots.JNIGlobal, id(c.id())
		case e.tag == tagRootMonitor:
			root.Kind, root.Holder = roots.VM, "monitors in use"
		case root.Thread == nil:
			root.Kind, root.Holder = roots.VM, "own references"
		case frame != nil:
			root.Kind, root.Depth, root.Holder = roots.Stack, depth, frame.Class+"."+frame.Method
		case e.tag == tagRootFrame:
			root.Kind, root.Holder = roots.Stack, "an unknown method"
		case e.tag == tagRootThread || e.tag == tagRootThreadBlock:
			root.Kind = roots.Thread
		default:
			root.Kind = roots.JNILocal
		}
		all = append(all, root)
	}
	return all
}

func (f *File) trace(serial uint32) (frames []model.RecordedFrame) {
	const nativeLine = -3
	c := f.cursor(f.traces[serial])
	c.u4() // the thread
	for count := c.u4(); count > 0 && c.ok(); count-- {
		body, known := f.frames[c.id()]
		if !known {
			f.gap("some frames", damaged("the heap dump does not have them"))
			continue
		}
		record := f.cursor(body)
		frame := model.RecordedFrame{Class: "<unknown>"}
		frame.Method, frame.Descriptor, frame.File = f.text(record.id()), f.text(record.id()), f.text(record.id())
		if class := f.classes.find(f.ids.Address(f.serials[record.u4()])); class != nil {
			frame.Class = class.klass.Name
		}
		line := int(int32(record.u4()))
		frame.Line, frame.Native = max(line, 0), line == nativeLine
		if frame.File == "Unknown Source" {
			frame.File = ""
		}
		frames = append(frames, frame)
	}
	return frames
}
