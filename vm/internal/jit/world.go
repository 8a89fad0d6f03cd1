package jit

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/jit/frontend"
	"example.com/jvmsa/vm/internal/launcher"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/profile"
	"example.com/jvmsa/vm/internal/rt"
)

// liveWorld answers one compilation's questions from the running VM. It resolves
// what it can without running Java code, and reads each profile once.
type liveWorld struct {
	t        *rt.Thread
	profiles map[*rt.Method]profile.Method
	kept     []keptObject
	// guests are the loaders of profiled classes, which may die before the code does.
	guests []*rt.Loader
}

func newLiveWorld(t *rt.Thread) *liveWorld {
	return &liveWorld{t: t, profiles: map[*rt.Method]profile.Method{}}
}

type keptObject struct {
	handle rt.Ref
	owner  *rt.Loader
}

func (w *liveWorld) Known() *rt.Known              { return &w.t.VM.Known }
func (w *liveWorld) ArrayOf(c *rt.Class) *rt.Class { return w.t.ArrayOf(c) }
func (w *liveWorld) Primitive(kind byte) *rt.Class { return rt.Primitive(kind) }
func (w *liveWorld) Initialized(c *rt.Class) bool  { return c.Initialized() }
func (w *liveWorld) Overridden(m *rt.Method) bool  { return m.Overridden.Load() }

func (w *liveWorld) Profile(m *rt.Method) profile.Method {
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
func (w *liveWorld) pin(classes []*rt.Class) {
	for _, c := range classes {
		if c.Loader.Kind() == rt.OtherLoader && !slices.Contains(w.guests, c.Loader) {
			w.guests = append(w.guests, c.Loader)
			w.t.Local(c.Loader.Object().Oop())
		}
	}
}

func (w *liveWorld) CodeSize(m *rt.Method) int {
	if compiled := m.Code.Load(); compiled != nil {
		return compiled.Size()
	}
	return 0
}

func (w *liveWorld) Class(holder *rt.Class, index classfile.Index) (c *rt.Class) {
	w.t.Speculate(func() { c = w.t.ResolveClass(holder.Pool, index) })
	return c
}

func (w *liveWorld) Visible(holder *rt.Class, name string) (c *rt.Class) {
	if name == holder.File.Name {
		return holder
	}
	if c = holder.Loader.Loaded(name); c == nil && (name[0] == '[' || strings.HasPrefix(name, "java/")) {
		w.t.Speculate(func() { c = w.t.FindClass(holder.Loader, name) })
	}
	return c
}

func (w *liveWorld) Field(at rt.Location) (f *rt.Field) {
	w.t.Speculate(func() { f = w.t.ResolveField(at) })
	return f
}

func (w *liveWorld) Call(at rt.Location) (call rt.Call, ok bool) {
	ok = w.t.Speculate(func() { call = w.t.ResolveCall(at) })
	return call, ok
}

func (w *liveWorld) Constant(holder *rt.Class, index classfile.Index) (v rt.Value, ok bool) {
	ok = w.t.Speculate(func() { v = w.t.ResolveConstant(holder.Pool, index) })
	return v, ok
}

func (w *liveWorld) Select(receiver *rt.Class, m *rt.Method) (selected *rt.Method) {
	w.t.Speculate(func() { selected = w.t.Select(receiver, m) })
	return selected
}

func (w *liveWorld) Read(object rt.Ref, offset int32, kind byte) rt.Value {
	return w.t.LoadValue(object.Oop().Field(offset), kind)
}

func (w *liveWorld) Keep(object rt.Ref, owner *rt.Loader) rt.Ref {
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

func (w *liveWorld) Inline(d frontend.Decision) frontend.Decision {
	options, m := &w.t.VM.Options.Compiler, d.Callee
	switch {
	case options.Says(launcher.Exclude, m.Class.Name, m.Name, m.Descriptor):
		d.Inline, d.Reason = false, "excluded by CompileCommand"
	case options.Says(launcher.DontInline, m.Class.Name, m.Name, m.Descriptor):
		d.Inline, d.Reason = false, "disallowed by CompileCommand"
	case options.Says(launcher.Inline, m.Class.Name, m.Name, m.Descriptor) && d.Reason != frontend.TooRecursive:
		d.Inline, d.Reason = true, "force inline by CompileCommand"
	}
	return d
}
