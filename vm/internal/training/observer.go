package training

import (
	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/profile"
)

// An Observer is a World that notes what one compilation depends on.
type Observer struct {
	compilation.World
	profiled    []*meta.Method
	initialized []*meta.Class
	loaded      []className
	linked      bool
}

func (o *Observer) noteLoaded(holder, c *meta.Class) *meta.Class {
	if c != nil {
		if _, findable := nameOf(c.Element()); findable && holder.Loader.Kind() != meta.OtherLoader {
			o.loaded = append(o.loaded, className{holder.Loader.Kind(), c.Element().Name})
		}
	}
	return c
}

// Profile notes the receivers too: a class with instances has been initialised.
func (o *Observer) Profile(m *meta.Method) profile.Method {
	sites := o.World.Profile(m)
	o.profiled = append(o.profiled, m)
	for _, site := range sites {
		if !site.Many {
			o.initialized = append(o.initialized, site.Receivers...)
		}
	}
	return sites
}

// Class implements compilation.World.
func (o *Observer) Class(holder *meta.Class, index classfile.Index) *meta.Class {
	return o.noteLoaded(holder, o.World.Class(holder, index))
}

// Visible implements compilation.World.
func (o *Observer) Visible(holder *meta.Class, name string) *meta.Class {
	return o.noteLoaded(holder, o.World.Visible(holder, name))
}

func (o *Observer) noteOwner(at meta.Location) {
	holder := at.Method.Class
	owner, _, _ := holder.File.Pool.Ref(bytecode.PoolIndex(at.Method.File.Code.Bytes, at.BCI))
	o.Class(holder, owner)
}

// Field implements compilation.World.
func (o *Observer) Field(at meta.Location) *meta.Field {
	o.noteOwner(at)
	return o.World.Field(at)
}

// Call implements compilation.World.
func (o *Observer) Call(at meta.Location) (meta.Call, bool) {
	call, ok := o.World.Call(at)
	if call.Named != nil {
		o.noteOwner(at)
	}
	o.linked = o.linked || ok && call.Named == nil
	return call, ok
}
