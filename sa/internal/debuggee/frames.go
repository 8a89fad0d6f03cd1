package debuggee

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A location has no method if a redefinition has replaced the one that runs.
type location struct {
	class  *javaType
	method *method
	index  int
}

// A frame's ID is its depth, from 1. It stays valid, since no thread ever moves.
type frame struct {
	runtime.Frame
	location location
	static   bool
}

// stackOf returns as much as can be read.
func (d *Debuggee) stackOf(t *thread) []frame {
	if t.stack != nil || t.running == nil {
		return t.stack
	}
	frames, err := t.running.Frames()
	t.stack = []frame{}
	for _, f := range d.withoutYield(frames) {
		located, locateErr := d.locate(f)
		if locateErr != nil {
			err = locateErr
			break
		}
		t.stack = append(t.stack, located)
	}
	d.note(fmt.Sprintf("the stack of %q is incomplete", t.running.Name), err)
	return t.stack
}

// withoutYield drops the top frames of a virtual thread that JVMTI hides: those that the JDK marks @JvmtiMountTransition.
func (d *Debuggee) withoutYield(frames []runtime.Frame) []runtime.Frame {
	const markedSince = 24
	for d.Version.Feature >= markedSince && len(frames) > 0 &&
		frames[0].Class == "jdk.internal.vm.Continuation" && strings.HasPrefix(frames[0].Method, "yield") {
		frames = frames[1:]
	}
	return frames
}

func (d *Debuggee) locate(f runtime.Frame) (frame, error) {
	if d.isDump() {
		at, err := d.recordedLocation(f)
		return frame{Frame: f, location: at}, err
	}
	running, err := d.Model.Method(f.MethodAddress())
	if err != nil {
		return frame{}, err
	}
	return frame{f, location{d.typeOf(running.Holder), d.current(running), f.BCI}, running.Access.Has(oops.AccStatic)}, nil
}

func (r *request) liveStack(t *thread) []frame {
	if t.running == nil {
		r.fail(jdwp.InvalidThread)
	}
	return r.stackOf(t)
}

func (r *request) frameCount(t *thread) { r.out.Int(len(r.liveStack(t))) }

func (r *request) frames(t *thread) {
	const rest = -1
	stack, start, count := r.liveStack(t), r.in.Int(), r.in.Int()
	if count == rest {
		count = len(stack) - start
	}
	if !r.within(start, count, len(stack)) {
		return
	}
	r.out.Int(count)
	for i, f := range stack[start : start+count] {
		var method jdwp.ID
		if f.location.method != nil {
			method = f.location.method.id
		}
		if f.Kind == runtime.Native {
			f.location.index = -1
		}
		r.out.ID(jdwp.ID(start + i + 1))
		r.writeType(f.location.class)
		r.out.ID(method)
		r.out.Long(f.location.index)
	}
}

// within fails the request unless a part lies in a whole.
func (r *request) within(start, count, length int) bool {
	if start < 0 || start > length {
		r.fail(jdwp.InvalidIndex)
	} else if count < 0 || start+count > length {
		r.fail(jdwp.InvalidLength)
	}
	return r.err == nil
}

func (r *request) readFrame() frame {
	t, id := r.readThread(), r.in.ID()
	if t == nil {
		return frame{}
	}
	stack := r.liveStack(t)
	if id == 0 || id > jdwp.ID(len(stack)) {
		r.fail(jdwp.InvalidFrame)
		return frame{}
	}
	return stack[id-1]
}

// local has the error InvalidSlot for a value that is gone, as HotSpot's own agent has.
func (d *Debuggee) local(f frame, slot int, t oops.BasicType) oops.Value {
	if d.isDump() {
		if held := f.Objects(); t == oops.Reference && slot >= 0 && slot < len(held) {
			return oops.ValueOf(d.Model.Object(held[slot]))
		}
		return oops.Unreadable(jdwp.InvalidSlot)
	}
	switch bits, kept, err := f.Local(slot, descriptorOf(t)); {
	case err != nil:
		return oops.Unreadable(err)
	case !kept:
		return oops.Unreadable(jdwp.InvalidSlot)
	case t == oops.Reference:
		return oops.ValueOf(d.Model.Object(oops.Address(bits)))
	default:
		return oops.Primitive(t, bits)
	}
}

func (r *request) localValues(f frame) {
	count := r.in.Count()
	r.out.Int(count)
	for range count {
		slot, tag := r.in.Int(), jdwp.Tag(r.in.Byte())
		r.writeValue(r.local(f, slot, typeWithTag(tag)))
	}
}

// thisObject is null in a heap dump, which does not say which of a frame's objects that is.
func (r *request) thisObject(f frame) {
	if f.static || f.Kind == runtime.Native || r.isDump() {
		r.writeObject(oops.Object{})
		return
	}
	r.writeValue(r.local(f, 0, oops.Reference))
}
