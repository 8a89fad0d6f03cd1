package natives

import (
	"strings"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/vthread"
)

// The bits of a walk's mode.
const (
	classInfoOnly    = 0x2
	showHiddenFrames = 0x20
	fillLiveFrames   = 0x100
)

// The bits of a frame's flags beside the modifiers, as in a MemberName.
const (
	frameCallerSensitive = 1 << 20
	frameHidden          = 1 << 22
)

// A stackWalk holds the frames that a StackWalker has yet to be given.
type stackWalk struct {
	mode   int32
	frames []meta.Location
}

var (
	openWalks  sync.Map // from an anchor to its *stackWalk
	lastAnchor atomic.Int64
)

func init() {
	register("java/lang/StackStreamFactory", table{"checkStackWalkModes": returning(obj.Bool(true))})
	register("java/lang/StackStreamFactory$AbstractStackWalker", table{
		"callStackWalk": callStackWalk,
		"fetchStackFrames": func(t *rt.Thread, a rt.Args) obj.Value {
			walk, ok := openWalks.Load(a.Long(2))
			if !ok {
				t.Throw(rt.InternalError, "doStackWalk: corrupted buffers")
			}
			return obj.Int(walk.(*stackWalk).fill(t, a.NonNull(6), a.Int(5), a.Int(4)))
		},
	})
	register("java/lang/StackFrameInfo", table{
		"expandStackFrameInfo": func(t *rt.Thread, a rt.Args) obj.Value {
			m := frameLocation(t, a.Ref(0)).Method
			meta.SetField(a.Ref(0), "name", t.Intern(m.Name).Value())
			if t.Get(a.Ref(0), "type") == 0 {
				meta.SetField(a.Ref(0), "type", t.NewString(m.Descriptor).Value())
			}
			return obj.Void
		},
	})
	register("java/lang/StackTraceElement", table{
		"initStackTraceElement": func(t *rt.Thread, a rt.Args) obj.Value {
			reflection.FillStackTraceElement(t, a.NonNull(0), frameLocation(t, a.NonNull(1)))
			return obj.Void
		},
	})
}

func callStackWalk(t *rt.Thread, a rt.Args) obj.Value {
	walk, skip, start := &stackWalk{mode: a.Int(1)}, a.Int(2), a.Int(6)
	if walk.mode&fillLiveFrames != 0 {
		t.Throw(rt.UnsupportedOperationException, "this VM cannot walk live frames")
	}
	inWalker := true
	frames := t.Frames()
	if continuation := a.Ref(4); continuation != obj.Null {
		frames = vthread.FrozenFrames(t, continuation)
	}
	for f := range frames {
		name := f.Method.Class.Name
		inWalker = inWalker && (f.Method.IsNative() || name == "java/lang/StackWalker" ||
			strings.HasPrefix(name, "java/lang/StackStreamFactory$"))
		if !inWalker && (!f.Method.Hidden || walk.mode&showHiddenFrames != 0) {
			walk.frames = append(walk.frames, f.Location)
		}
	}
	walk.frames = walk.frames[min(int(skip), len(walk.frames)):]
	anchor := lastAnchor.Add(1)
	openWalks.Store(anchor, walk)
	defer openWalks.Delete(anchor)
	count := walk.fill(t, a.NonNull(7), start, a.Int(5))
	consume := t.BootClass("java/lang/StackStreamFactory$AbstractStackWalker").DeclaredMethod("doStackWalk",
		"(JIIII)Ljava/lang/Object;")
	return t.Call(consume, a.Value(0), obj.Long(anchor), obj.Int(skip), obj.Int(count), obj.Int(start), obj.Int(start+count))
}

// fill describes the next frames in the buffer's elements from start up to end.
func (w *stackWalk) fill(t *rt.Thread, buffer obj.Ref, start, end int32) (count int32) {
	batch := w.frames[:min(len(w.frames), int(end-start))]
	w.frames = w.frames[len(batch):]
	for i, at := range batch {
		info, m := t.Element(buffer, int(start)+i), at.Method
		described, flags := m.Class.Mirror(), t.Get(info, "flags").Int()&^(1<<24-1)|int32(m.Flags)
		if m.CallerSensitive {
			flags |= frameCallerSensitive
		}
		if m.Hidden {
			flags |= frameHidden
		}
		if w.mode&classInfoOnly == 0 {
			described = t.New(t.BootClass("java/lang/invoke/ResolvedMethodName"))
			meta.SetField(described, "vmholder", m.Class.Mirror().Value())
			meta.SetField(described, "vmtarget", obj.Long(int64(layout.AddressOf(m.Arena))))
			meta.SetField(info, "bci", obj.Int(int32(at.BCI)))
		}
		meta.SetField(info, "classOrMemberName", described.Value())
		meta.SetField(info, "flags", obj.Int(flags))
	}
	return int32(len(batch))
}

func frameLocation(t *rt.Thread, info obj.Ref) meta.Location {
	target := t.Get(t.Get(info, "classOrMemberName").Ref(), "vmtarget").Long()
	return meta.Location{Method: meta.MethodOf(layout.Address(target).Method()), BCI: int(t.Get(info, "bci").Int())}
}
