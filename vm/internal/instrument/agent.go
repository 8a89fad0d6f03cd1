// Package instrument runs Java agents: it is the VM's side of java.lang.instrument.
//
// HotSpot leaves this to the JDK's libinstrument, over JVMTI. Here the native methods
// of sun.instrument.InstrumentationImpl are the VM's own, and there is no JVMTI.
package instrument

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const implementation = "sun/instrument/InstrumentationImpl"

// A kind of transformer runs once for each definition of a class, or at each retransformation too.
type kind int

const (
	once kind = iota
	repeatedly
)

type agent struct {
	jar            string
	object         obj.Ref // its InstrumentationImpl
	canRetransform bool
	// These two are by kind.
	hasTransformers [2]atomic.Bool
	prefixes        [2]atomic.Pointer[[]string]
	// transforming has the threads that are in the agent's transformers. The classes that those load are not shown to it.
	transforming sync.Map
}

// agents only grows. The class library knows each by its index.
var agents struct {
	sync.Mutex
	list atomic.Pointer[[]*agent]
}

func allAgents() []*agent {
	if list := agents.list.Load(); list != nil {
		return *list
	}
	return nil
}

func add(a *agent) (index int) {
	agents.Lock()
	defer agents.Unlock()
	agents.list.Store(new(append(slices.Clone(allAgents()), a)))
	return len(allAgents()) - 1
}

// Agents implements rt.Agents.
type Agents struct{}

// Transform implements rt.Agents.
func (Agents) Transform(t *rt.Thread, d *rt.Definition) (untransformed []byte) {
	if d.Hidden {
		return nil
	}
	transform(t, d, nil, once)
	return transform(t, d, nil, repeatedly)
}

// NativePrefixes implements rt.Agents.
func (Agents) NativePrefixes() (all []string) {
	for _, k := range []kind{once, repeatedly} {
		for _, a := range allAgents() {
			if prefixes := a.prefixes[k].Load(); prefixes != nil {
				all = append(all, *prefixes...)
			}
		}
	}
	return all
}

// transform passes a class through each agent's transformers of a kind. If they change it, it returns the bytes that it had.
func transform(t *rt.Thread, d *rt.Definition, redefined *meta.Class, k kind) (before []byte) {
	for _, a := range allAgents() {
		if !a.hasTransformers[k].Load() {
			continue
		}
		if data := a.transform(t, d, redefined, k); data != nil {
			if before == nil {
				before = d.Bytes
			}
			d.Bytes = data
		}
	}
	return before
}

// transform returns nil for no change.
func (a *agent) transform(t *rt.Thread, d *rt.Definition, redefined *meta.Class, k kind) (data []byte) {
	const descriptor = "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;" +
		"Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B"
	if _, nested := a.transforming.LoadOrStore(t, true); nested {
		return nil
	}
	defer a.transforming.Delete(t)
	defer t.Release(t.Mark())
	var module, name, mirror obj.Ref
	if d.Name != "" {
		name = t.NewString(d.Name)
		if named := t.VM.Modules.OfPackage(d.Loader, classfile.PackageOf(d.Name)); named != nil {
			module = named.Object
		}
	}
	if redefined != nil {
		mirror = redefined.Mirror()
	}
	t.Try(func() { // a transformer that fails has changed nothing
		result := t.CallMethod(a.object, "transform", descriptor, module.Value(),
			d.Loader.Object().Value(), name.Value(), mirror.Value(),
			d.ProtectionDomain.Value(), t.NewBytes(d.Bytes).Value(), obj.Bool(k == repeatedly)).Ref()
		if result == obj.Null {
			return
		}
		data = append([]byte{}, obj.Elements[byte](result)...)
		if module != obj.Null { // so that the new code can call the agent's
			t.CallStatic("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V", module.Value())
		}
	})
	return data
}
