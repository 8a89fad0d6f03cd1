package debuggee

import (
	"strings"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// An object is one of the heap, whose ID is its address, or one that was made for a client.
type object struct {
	oops.Object
	made *madeObject
}

// A madeObject is the result of a call that would have allocated: a string, an array, a view of a map, or an entry.
type madeObject struct {
	class *oops.Klass
	text  string
	// entries are the items of an array or a view. An entry has itself alone.
	entries []oops.Entry
}

// keep gives a made object an odd address, which none in the heap has, so that it is a value like any other.
func (r *request) keep(class string, made *madeObject) oops.Value {
	t := r.types.byName[class]
	if t == nil {
		return oops.Unreadable(jdwp.NotImplemented)
	}
	r.lastMade = (r.lastMade + 2) | 1
	made.class, r.made[r.lastMade] = t.Klass, made
	return oops.ValueOf(oops.Object{Address: oops.Address(r.lastMade), Klass: t.Klass}, nil)
}

func (r *request) makeString(text string) oops.Value {
	return r.keep("java.lang.String", &madeObject{text: text})
}

func (s *session) objectFor(o oops.Object) object { return object{o, s.made[jdwp.ID(o.Address)]} }

func (s *session) idOf(o oops.Object) jdwp.ID {
	id := jdwp.ID(o.Address)
	if id != 0 {
		s.objects[id] = o
	}
	return id
}

func (r *request) readObject() object {
	o, given := r.objects[r.in.ID()]
	if !given {
		r.fail(jdwp.InvalidObject)
	}
	return r.objectFor(o)
}

// disposeObjects frees only what was made. A client may be given an object of the heap again while it lets it go.
func (r *request) disposeObjects() {
	for range r.in.Count() {
		id, _ := r.in.ID(), r.in.Int()
		if made := r.made[id]; made != nil && !made.isEntry() {
			delete(r.made, id)
			delete(r.objects, id)
		}
	}
}

func tagOf(o oops.Object) jdwp.Tag {
	switch {
	case o.IsNull():
		return jdwp.ObjectTag
	case o.Klass.IsArray():
		return jdwp.ArrayTag
	case o.Klass.Name == "java.lang.String":
		return jdwp.StringTag
	case o.Klass.Variable == oops.Mirror:
		return jdwp.ClassObjectTag
	case o.Is(threadClass):
		return jdwp.ThreadTag
	case o.Is(groupClass):
		return jdwp.ThreadGroupTag
	case o.Is("java.lang.ClassLoader"):
		return jdwp.ClassLoaderTag
	}
	return jdwp.ObjectTag
}

func typeWithTag(tag jdwp.Tag) oops.BasicType {
	if strings.ContainsRune("ZBCSIFJD", rune(tag)) {
		return oops.BasicType(tag)
	}
	return oops.Reference
}

func (r *request) encode(v oops.Value) jdwp.Value {
	if r.fail(v.Err()); r.out.Len() > jdwp.MaxReply {
		r.fail(jdwp.OutOfMemory)
	}
	if v.Type != oops.Reference {
		return jdwp.Value{Tag: jdwp.Tag(v.Type), Bits: v.Bits()}
	}
	o := r.objectIn(v)
	return jdwp.Value{Tag: tagOf(o), Bits: uint64(r.idOf(o))}
}

func (r *request) writeValue(v oops.Value)   { r.out.Value(r.encode(v)) }
func (r *request) writeObject(o oops.Object) { r.writeValue(oops.ValueOf(o, nil)) }
func (r *request) writeID(o oops.Object)     { r.out.ID(r.idOf(o)) }

// These take a value apart, and fail the request if it could not be read.

func (r *request) objectIn(v oops.Value) oops.Object {
	o, err := v.Object()
	r.fail(err)
	return o
}

func (r *request) intIn(v oops.Value) int {
	n, err := v.Int()
	r.fail(err)
	return n
}

func (r *request) textIn(v oops.Value) string { return r.textOf(r.objectFor(r.objectIn(v))) }

func (r *request) textOf(o object) string {
	// A character takes three bytes at most.
	const limit = jdwp.MaxReply / 3
	if o.made != nil {
		return o.made.text
	}
	if _, length, _ := o.Text(0); length > limit { // the next read has any error
		r.fail(jdwp.OutOfMemory)
		return ""
	}
	text, _, err := o.Text(limit)
	r.fail(err)
	return text
}
