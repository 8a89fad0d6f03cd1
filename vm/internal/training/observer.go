package training

import (
	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/profile"
	"example.com/jvmsa/vm/internal/rt"
)

// An Observer is a World that notes what one compilation depends on.
type Observer struct {
	frontend.World
	profiled    []*rt.Method
	initialized []*rt.Class
	loaded      []className
	linked      bool
}

func (o *Observer) noteLoaded(holder, c *rt.Class) *rt.Class {
	if c != nil {
		if _, findable := nameOf(c.Element()); findable && holder.Loader.Kind() != rt.OtherLoader {
			o.loaded = append(o.loaded, className{holder.Loader.Kind(), c.Element().Name})
		}
	}
	return c
}

// Profile notes the receivers too: a class with instances has been initialised.
func (o *Observer) Profile(m *rt.Method) profile.Method {
	sites := o.World.Profile(m)
	o.profiled = append(o.profiled, m)
	for _, site := range sites {
		if !site.Many {
			o.initialized = append(o.initialized, site.Receivers...)
		}
	}
	return sites
}

// Class implements frontend.World.
func (o *Observer) Class(holder *rt.Class, index classfile.Index) *rt.Class {
	return o.noteLoaded(holder, o.World.Class(holder, index))
}

// Visible implements frontend.World.
func (o *Observer) Visible(holder *rt.Class, name string) *rt.Class {
	return o.noteLoaded(holder, o.World.Visible(holder, name))
}

func (o *Observer) noteOwner(at rt.Location) {
	holder := at.Method.Class
	owner, _, _ := holder.File.Pool.Ref(bytecode.PoolIndex(at.Method.File.Code.Bytes, at.BCI))
	o.Class(holder, owner)
}

// Field implements frontend.World.
func (o *Observer) Field(at rt.Location) *rt.Field {
	o.noteOwner(at)
	return o.World.Field(at)
}

// Call implements frontend.World.
func (o *Observer) Call(at rt.Location) (rt.Call, bool) {
	call, ok := o.World.Call(at)
	if call.Named != nil {
		o.noteOwner(at)
	}
	o.linked = o.linked || ok && call.Named == nil
	return call, ok
}
