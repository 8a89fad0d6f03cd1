package debuggee

import (
	"slices"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// hasModules fails the request for JDK 8, and for a heap dump, which lacks the fields of a java.lang.Class.
func (r *request) hasModules() bool {
	if !r.types.byName["java.lang.Object"].mirror.Has("module") || r.isDump() {
		r.fail(jdwp.NotImplemented)
	}
	return r.err == nil
}

func (r *request) module(t *javaType) {
	if r.hasModules() {
		r.writeID(r.objectIn(t.mirror.Get("module")))
	}
}

func (r *request) moduleLoader(module object) { r.out.ID(r.idOf(r.objectIn(module.Get("loader")))) }

// allModules lists those of the boot layer, and any other that has a class.
func (r *request) allModules() {
	if !r.hasModules() {
		return
	}
	var modules []oops.Object
	add := func(v oops.Value) {
		module, _ := v.Object() // one that cannot be read is left out
		if !module.IsNull() && !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	if system := r.types.byName["java.lang.System"]; system != nil {
		if byName, _ := system.Static("bootLayer").Get("nameToModule").Object(); !byName.IsNull() { // it may be still starting
			entries, _ := r.entriesOf(object{Object: byName})
			for _, entry := range entries {
				add(entry.Value)
			}
		}
	}
	for _, t := range r.types.listed {
		add(t.mirror.Get("module"))
	}
	jdwp.List(r.out, modules, r.writeID)
}
