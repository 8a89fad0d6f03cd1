// Package graph follows references: what is reachable, by which path, and what retains what.
package graph

import (
	"cmp"
	"encoding/binary"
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
	fork.classes, fork.suspended = slices.Clone(t.classes), maps.Clone(t.suspended)
	return &fork
}

// note keeps a problem and lets the work go on, unless that has been interrupted.
func (t *Tracer) note(err error) error {
	if err == nil || debugger.KindOf(err) == debugger.Interrupted {
		return err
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
		linked: k.Variable == oops.Mirror || k.Extends("java.lang.ClassLoader"), continuation: k.Extends("jdk.internal.vm.Continuation"),
	}
	if layout.Referent != 0 && layout.Strength <= t.weakest {
		c.Offsets = append([]int{layout.Referent}, layout.Offsets...)
		c.final = layout.Strength == oops.Final
	}
	t.classes = append(t.classes, make([]*tracedClass, max(0, k.Index+1-len(t.classes)))...)
	t.classes[k.Index] = c
	return c, t.note(err)
}

// Each calls visit with every object that one refers to. It fails only if it is interrupted.
func (t *Tracer) Each(r *heap.Reader, o heap.Header, visit func(Address)) error {
	c, err := t.class(o.Klass)
	if err != nil {
		return err
	}
	if c.mirror != 0 {
		visit(c.mirror)
	}
	if o.Klass.Element == oops.Reference {
		return t.note(t.eachElement(r, o, visit))
	}
	if len(c.Offsets) == 0 {
		return nil
	}
	fields, err := r.Bytes(o.Address, o.Klass.Base)
	offsets := c.Offsets
	if c.final && t.followFinal != nil && err == nil {
		var referent Address
		if referent, err = t.model.Decode(fields[offsets[0]:]); referent != 0 && t.followFinal(referent) {
			visit(referent)
		}
		offsets = offsets[1:]
	}
	for i := 0; i < len(offsets) && err == nil; i++ {
		err = t.follow(fields[offsets[i]:], visit)
	}
	if err == nil && (c.linked || c.continuation) {
		err = t.eachUnusual(o.Object, c, func(_ string, target Address) { visit(target) })
	}
	return t.note(err)
}

func (t *Tracer) follow(field []byte, visit func(Address)) error {
	target, err := t.model.Decode(field)
	if target != 0 {
		visit(target)
	}
	return err
}

func (t *Tracer) eachElement(r *heap.Reader, o heap.Header, visit func(Address)) error {
	front, err := r.Bytes(o.Address, o.Klass.Base)
	if err != nil {
		return err
	}
	start, step := o.Address.Plus(o.Klass.Base), t.model.RefSize
	length := int(binary.LittleEndian.Uint32(front[t.model.HeaderSize:]))
	return r.Stream(debugger.Range{Start: start, End: start.Plus(length * step)}, func(elements []byte) (err error) {
		for ; len(elements) > 0 && err == nil; elements = elements[step:] {
			err = t.follow(elements, visit)
		}
		return err
	})
}

// eachUnusual visits, with their names, the references that are not in an instance's fields.
func (t *Tracer) eachUnusual(o oops.Object, c *tracedClass, visit func(string, Address)) error {
	for _, target := range t.roots.Links[o.Address] {
		visit("<held by the VM>", target)
	}
	if c.continuation {
		held, err := t.inFrames(o)
		for _, target := range held {
			visit("<frame>", target)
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
	for _, field := range fields {
		if field.Static() && field.Type == oops.Reference && err == nil {
			var data []byte
			if data, err = t.model.Memory.Bytes(o.Address.Plus(field.Offset), t.model.RefSize); err == nil {
				err = t.follow(data, func(target Address) { visit(field.Name, target) })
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
