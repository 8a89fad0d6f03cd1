package debuggee

import (
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// This file has the commands about objects, their fields and their elements.

func (r *request) referenceType(o object) { r.writeType(r.typeOf(o.Klass)) }
func (r *request) stringValue(o object)   { r.out.Text(r.textOf(o)) }
func (r *request) createString()          { r.writeID(r.objectIn(r.makeString(r.in.Text()))) }

// isCollected is true of what a field refers to, and the target does not have.
func (r *request) isCollected() {
	_, given := r.objects[r.in.ID()]
	r.out.Bool(!given)
}

func (r *request) staticValues(*javaType) { r.fieldValues(object{}) }

func (r *request) fieldValues(o object) {
	count := r.in.Count()
	r.out.Int(count)
	for i := 0; i < count && r.err == nil; i++ {
		switch holder, field := r.readField(); {
		case holder == nil:
		case field.Static() && !holder.mirror.IsNull():
			r.writeField(holder.mirror, field)
		case field.Static(), !descends(o.Klass, holder.Klass):
			r.fail(jdwp.InvalidField)
		case o.made != nil:
			r.fail(jdwp.AbsentInformation)
		default:
			r.writeField(o.Object, field)
		}
	}
}

func descends(k, ancestor *oops.Klass) bool {
	for k != nil && k != ancestor {
		k = k.Super
	}
	return k != nil
}

// writeField lets an object that is missing from the target cost only itself: the client gets an ID that is invalid.
func (r *request) writeField(o oops.Object, field oops.Field) {
	value := o.Read(field)
	switch kind := debugger.KindOf(value.Err()); {
	case kind == debugger.NotFound:
		r.fail(jdwp.AbsentInformation)
	case kind == debugger.Unreadable && field.Type == oops.Reference:
		target, err := o.Target(field)
		r.fail(err)
		r.out.Value(jdwp.Value{Tag: jdwp.ObjectTag, Bits: uint64(target)})
	default:
		r.writeValue(value)
	}
}

func (r *request) lengthOf(array object) int {
	if !array.Klass.IsArray() {
		r.fail(jdwp.InvalidArray)
		return 0
	}
	if array.made != nil {
		return len(array.made.entries)
	}
	length, err := array.Length()
	r.fail(err)
	return length
}

func (r *request) arrayLength(array object) { r.out.Int(r.lengthOf(array)) }

// arrayValues reads only the part that is asked for, so that a client can page through an array of any size.
func (r *request) arrayValues(array object) {
	start, count, element := r.in.Int(), r.in.Int(), array.Klass.Element
	if !r.within(start, count, r.lengthOf(array)) {
		return
	}
	width, write := 1+jdwp.IDSize, r.out.Value
	if element != oops.Reference {
		width, write = r.Model.SizeOf(element), r.out.Untagged
	}
	if count*width > jdwp.MaxReply {
		r.fail(jdwp.OutOfMemory)
		return
	}
	r.out.Byte(byte(element))
	r.out.Int(count)
	for i := start; i < start+count && r.err == nil; i++ {
		if array.made != nil {
			write(r.encode(array.made.entries[i].Value))
		} else {
			write(r.encode(array.At(i)))
		}
	}
}

// readLimit reads the most objects that a client wants, where 0 means all.
func (r *request) readLimit() int {
	limit := r.in.Int()
	if limit < 0 {
		r.fail(jdwp.IllegalArgument)
	}
	return limit
}

func (r *request) instances(t *javaType) {
	var found []oops.Object
	if limit := r.readLimit(); r.err == nil && t.Klass != nil {
		found, r.err = r.Heap.Instances(t.Klass, limit)
	}
	jdwp.List(r.out, found, r.writeObject)
}

func (r *request) instanceCounts() {
	types := make([]*javaType, r.in.Count())
	for i := range types {
		types[i] = r.readType()
	}
	if r.err != nil {
		return
	}
	counts, err := r.Heap.Counts()
	r.fail(err)
	jdwp.List(r.out, types, func(t *javaType) { r.out.Long(counts[t.Klass]) })
}

func (r *request) referringObjects(o object) {
	var found []oops.Object
	limit := r.readLimit()
	if r.err == nil && o.made == nil {
		found, r.err = r.Heap.Referrers(o.Object)
	}
	if found = slices.Compact(found); limit > 0 {
		found = found[:min(limit, len(found))]
	}
	jdwp.List(r.out, found, r.writeObject)
}
