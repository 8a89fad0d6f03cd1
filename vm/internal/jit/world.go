package jit

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
	"example.com/jvmsa/vm/internal/rt"
)

// liveWorld answers one compilation's questions from the running VM. It resolves
// what it can without running Java code, and reads each profile once.
type liveWorld struct {
	t        *rt.Thread
	profiles map[*meta.Method]profile.Method
	kept     []keptObject
	// guests are the loaders of profiled classes, which may die before the code does.
	guests []*meta.Loader
}

func newLiveWorld(t *rt.Thread) *liveWorld {
	return &liveWorld{t: t, profiles: map[*meta.Method]profile.Method{}}
}

type keptObject struct {
	handle obj.Ref
	owner  *meta.Loader
}

func (w *liveWorld) Known() *meta.Known                { return &w.t.VM.Known }
func (w *liveWorld) ArrayOf(c *meta.Class) *meta.Class { return w.t.ArrayOf(c) }
func (w *liveWorld) Primitive(kind byte) *meta.Class   { return meta.Primitive(kind) }
func (w *liveWorld) Initialized(c *meta.Class) bool    { return c.Initialized() }
func (w *liveWorld) Overridden(m *meta.Method) bool    { return m.Overridden.Load() }

func (w *liveWorld) Profile(m *meta.Method) profile.Method {
	w.t.Poll()
	sites, ok := w.profiles[m]
	if !ok {
		sites = interp.ProfileOf(m)
		w.profiles[m] = sites
		for _, site := range sites {
			w.pin(site.Receivers)
		}
	}
	return sites
}

// pin keeps classes loaded until the compilation ends.
func (w *liveWorld) pin(classes []*meta.Class) {
	for _, c := range classes {
		if c.Loader.Kind() == meta.OtherLoader && !slices.Contains(w.guests, c.Loader) {
			w.guests = append(w.guests, c.Loader)
			w.t.Local(c.Loader.Object().Oop())
		}
	}
}

func (w *liveWorld) CodeSize(m *meta.Method) int {
	if compiled := m.Code.Load(); compiled != nil {
		return compiled.Size()
	}
	return 0
}

func (w *liveWorld) Class(holder *meta.Class, index classfile.Index) (c *meta.Class) {
	w.t.Speculate(func() { c = link.ResolveClass(w.t, holder.Pool, index) })
	return c
}

func (w *liveWorld) Visible(holder *meta.Class, name string) (c *meta.Class) {
	if name == holder.File.Name {
		return holder
	}
	if c = holder.Loader.Loaded(name); c == nil && (name[0] == '[' || strings.HasPrefix(name, "java/")) {
		w.t.Speculate(func() { c = w.t.FindClass(holder.Loader, name) })
	}
	return c
}

func (w *liveWorld) Field(at meta.Location) (f *meta.Field) {
	w.t.Speculate(func() { f = link.ResolveField(w.t, at) })
	return f
}

func (w *liveWorld) Call(at meta.Location) (call meta.Call, ok bool) {
	ok = w.t.Speculate(func() { call = link.ResolveCall(w.t, at) })
	return call, ok
}

func (w *liveWorld) Constant(holder *meta.Class, index classfile.Index) (v obj.Value, ok bool) {
	ok = w.t.Speculate(func() { v = link.ResolveConstant(w.t, holder.Pool, index) })
	return v, ok
}

func (w *liveWorld) Select(receiver *meta.Class, m *meta.Method) (selected *meta.Method) {
	w.t.Speculate(func() { selected = w.t.Select(receiver, m) })
	return selected
}

func (w *liveWorld) Read(object obj.Ref, offset int32, kind byte) obj.Value {
	return w.t.LoadValue(object.Oop().Field(offset), kind)
}

func (w *liveWorld) Keep(object obj.Ref, owner *meta.Loader) obj.Ref {
	for _, kept := range w.kept {
		if kept.owner == owner && kept.handle.Same(object) {
			return kept.handle
		}
	}
	if !layout.InMetaspace(object.Slot()) { // else it is a mirror or a resolved constant, which the class keeps
		object = owner.Keep(object)
	}
	w.kept = append(w.kept, keptObject{object, owner})
	return object
}

func (w *liveWorld) Inline(d compilation.Decision) compilation.Decision {
	options, m := &w.t.VM.Options.Compiler, d.Callee
	switch {
	case options.Says(config.Exclude, m.Class.Name, m.Name, m.Descriptor):
		d.Inline, d.Reason = false, "excluded by CompileCommand"
	case options.Says(config.DontInline, m.Class.Name, m.Name, m.Descriptor):
		d.Inline, d.Reason = false, "disallowed by CompileCommand"
	case options.Says(config.Inline, m.Class.Name, m.Name, m.Descriptor) && d.Reason != frontend.TooRecursive:
		d.Inline, d.Reason = true, "force inline by CompileCommand"
	}
	return d
}
