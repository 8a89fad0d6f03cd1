// Package graph follows references: what is reachable, by which path, and what retains what.
package graph

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// Address is a place in the target's memory.
type Address = debugger.Address

// A Tracer lists the references of objects. It is for one goroutine.
type Tracer struct {
	model *model.Model
	roots *roots.Set
	// weakest is the weakest kind of reference that is followed.
	weakest oops.Strength
	// followFinal chooses among the references of finalizers, if it is set.
	followFinal func(referent Address) bool
	classes     []*tracedClass
	// suspended has what the frames of each continuation hold.
	suspended map[Address][]Address
	// namer is the reader of FieldTo.
	namer *heap.Reader
	// Progress is told of each stage of long work.
	Progress func(task string) heap.Progress
	// Problem is the first reference that could not be followed, of Problems in all.
	Problem  error
	Problems int
}

type tracedClass struct {
	oops.RefLayout
	mirror Address
	// linked says that the VM may hold references on an instance's behalf.
	linked, continuation bool
	// final marks the class of finalizers, whose referent is the first of the Offsets.
	final bool
}

// NewTracer follows references down to a strength.
func NewTracer(m *model.Model, set *roots.Set, weakest oops.Strength, progress func(string) heap.Progress) *Tracer {
	return &Tracer{model: m, roots: set, weakest: weakest, suspended: map[Address][]Address{}, Progress: progress}
}

// fork returns a tracer for another goroutine, and for objects that this one has traced.
func (t *Tracer) fork() *Tracer {
	fork := *t
	fork.namer = nil
	fork.classes, fork.suspended = slices.Clone(t.classes), maps.Clone(t.suspended)
	return &fork
}

// note keeps a problem and lets the work go on, unless that has been interrupted.
func (t *Tracer) note(err error) error {
	if err == nil || debugger.KindOf(err) == debugger.Interrupted {
		return err
	}
	// HotSpot's own dumps refer to archived objects that they leave out. One that is cut short says so itself.
	if errors.Is(err, oops.ErrAbsent) {
		return nil
	}
	t.Problem = cmp.Or(t.Problem, err)
	t.Problems++
	return nil
}

func (t *Tracer) class(k *oops.Klass) (*tracedClass, error) {
	if k.Index < len(t.classes) && t.classes[k.Index] != nil {
		return t.classes[k.Index], nil
	}
	layout, err := k.RefLayout()
	c := &tracedClass{
		RefLayout: layout, mirror: t.roots.Unloadable[k],
		linked: k.Variable == oops.Mirror || k.Extends("java.lang.ClassLoader"),
		// A heap dump has what those frames hold among its roots.
		continuation: t.model.Store == nil && k.Extends("jdk.internal.vm.Continuation"),
	}
	if layout.Referent != 0 && layout.Strength <= t.weakest {
		c.Offsets = append([]int{layout.Referent}, layout.Offsets...)
		c.final = layout.Strength == oops.Final
	}
	t.classes = append(t.classes, make([]*tracedClass, max(0, k.Index+1-len(t.classes)))...)
	t.classes[k.Index] = c
	return c, t.note(err)
}

// A Visit is given each reference of an object.
type Visit func(from Slot, target Address)

// Each calls visit with every object that one refers to. It fails only if it is interrupted.
func (t *Tracer) Each(r *heap.Reader, o heap.Header, visit Visit) error {
	c, err := t.class(o.Klass)
	if err != nil {
		return err
	}
	if c.mirror != 0 {
		visit(classSlot, c.mirror)
	}
	if o.Klass.Element == oops.Reference {
		return t.note(t.eachElement(r, o, visit))
	}
	if len(c.Offsets) > 0 {
		err = t.eachField(r, o, c, visit)
	}
	if err == nil && (c.linked || c.continuation) {
		err = t.eachUnusual(o.Object, c, visit)
	}
	return t.note(err)
}

func (t *Tracer) eachField(r *heap.Reader, o heap.Header, c *tracedClass, visit Visit) error {
	fields, err := r.Fields(o)
	if err != nil || fields.Absent() {
		return err
	}
	for i, offset := range c.Offsets {
		target, err := t.model.Decode(fields.At(offset))
		if err != nil {
			return err
		}
		if target != 0 && (i > 0 || !c.final || t.followFinal == nil || t.followFinal(target)) {
			visit(Slot(offset), target)
		}
	}
	return nil
}

func (t *Tracer) eachElement(r *heap.Reader, o heap.Header, visit Visit) error {
	step, index := t.model.Width(oops.Reference), Slot(0)
	return r.Elements(o, func(elements []byte) error {
		for ; len(elements) > 0; elements, index = elements[step:], index+1 {
			target, err := t.model.Decode(elements)
			if err != nil {
				return err
			}
			if target != 0 {
				visit(index, target)
			}
		}
		return nil
	})
}

// eachUnusual visits the references that are not in an instance's fields.
func (t *Tracer) eachUnusual(o oops.Object, c *tracedClass, visit Visit) error {
	for _, target := range t.roots.Links[o.Address] {
		visit(vmSlot, target)
	}
	if c.continuation {
		held, err := t.inFrames(o)
		for _, target := range held {
			visit(frameSlot, target)
		}
		return err
	}
	if o.Klass.Variable != oops.Mirror {
		return nil
	}
	k, err := o.Mirrored()
	if k == nil {
		return err
	}
	fields, err := k.Fields()
	for i, field := range fields {
		if field.Static() && field.Type == oops.Reference && err == nil {
			var target Address
			if target, err = o.Target(field); target != 0 {
				visit(firstStaticSlot-Slot(i), target)
			}
		}
	}
	return err
}

func (t *Tracer) inFrames(continuation oops.Object) ([]Address, error) {
	held, known := t.suspended[continuation.Address]
	if known || t.roots.Unsettled[continuation.Address] {
		return held, nil
	}
	walker, err := t.model.Walker()
	if err != nil {
		return nil, err
	}
	stack := walker.WalkContinuation(continuation)
	for _, frame := range stack.Frames {
		objects, frameErr := t.roots.Held(frame)
		held, err = append(held, objects...), cmp.Or(err, frameErr)
	}
	t.suspended[continuation.Address] = held
	return held, cmp.Or(stack.Err, err)
}
