package instrument

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/vmlog"
)

// A replacement is a new file for a class.
type replacement struct {
	class         *meta.Class
	file          *classfile.Class
	untransformed []byte
}

// redefining is held from when the transformers are asked until the classes have changed, so that
// the last to be asked wins. A transformer may itself redefine classes.
var redefining struct {
	sync.Mutex
	owner atomic.Pointer[rt.Thread]
}

func isModifiable(c *meta.Class) bool {
	return c.File != nil && !c.Hidden && c.Name != "jdk/internal/vm/Continuation"
}

// Redefine replaces all of some classes or none. Where a class has no new bytes, it is retransformed.
func Redefine(t *rt.Thread, classes []*meta.Class, files [][]byte) {
	if redefining.owner.Load() != t {
		t.Block(redefining.Lock)
		redefining.owner.Store(t)
		defer redefining.Unlock()
		defer redefining.owner.Store(nil)
	}
	if slices.ContainsFunc(classes, func(c *meta.Class) bool { return !isModifiable(c) }) {
		t.Throw("java/lang/instrument/UnmodifiableClassException", "")
	}
	var (
		replacements []replacement
		changed      []*meta.Class
	)
	for i, c := range classes {
		r := prepare(t, c, files[i])
		if replacements = append(replacements, r); !bytes.Equal(r.file.Bytes(), c.File.Bytes()) {
			changed = append(changed, c)
		}
	}
	install := func() { replace(t.VM, replacements, changed) }
	if t.VM.Compiler != nil {
		t.VM.Compiler.Redefine(t, changed, install)
	} else {
		t.AtSafepoint("RedefineClasses", install)
	}
}

func prepare(t *rt.Thread, c *meta.Class, data []byte) replacement {
	defer t.Release(t.Mark())
	d := rt.Definition{
		Loader: c.Loader, Name: c.Name, Bytes: data, ProtectionDomain: t.Get(c.Mirror(), "protectionDomain").Ref(),
	}
	if data != nil {
		transform(t, &d, c, once)
	} else if d.Bytes = c.Untransformed; d.Bytes == nil {
		d.Bytes = c.File.Bytes()
	}
	r := replacement{class: c, untransformed: transform(t, &d, c, repeatedly)}
	t.CheckMetaspace(d)
	d.Name = ""
	if r.file = t.Parse(d); r.file.Name != c.Name {
		t.Throw(rt.NoClassDefFoundError, "class names don't match")
	}
	if change := forbiddenChange(c, r.file); change != "" {
		t.Throw(rt.UnsupportedOperationException, "class redefinition failed: attempted to %s", change)
	}
	t.Link(c)
	// Whatever its loader, the new file is an agent's.
	if t.VM.Options.VerifyRemote && !bytes.Equal(r.file.Bytes(), c.File.Bytes()) {
		t.Verify(c, r.file)
	}
	return r
}

// replace needs a safepoint.
func replace(vm *rt.VM, replacements []replacement, changed []*meta.Class) {
	for _, r := range replacements {
		if r.class.Untransformed = r.untransformed; slices.Contains(changed, r.class) {
			r.class.Replace(r.file)
			vm.Log.Printf(vmlog.Redefinition, "redefined name=%s", r.class)
		}
	}
	count := vm.Known.Class.Field("classRedefinedCount") // by which reflection knows that its caches are stale
	for _, c := range vm.Classes() {
		if slices.ContainsFunc(changed, c.IsSubtypeOf) {
			c.RefreshTables()
			*count.Address(c.Mirror()).I32()++
		}
	}
}

// forbiddenChange says, in HotSpot's words, what a new file changes beyond code, constants and attributes.
func forbiddenChange(c *meta.Class, file *classfile.Class) string {
	old := c.File
	names := func(of *classfile.Class, entries ...classfile.Index) (all []string) {
		for _, i := range entries {
			if i != 0 {
				all = append(all, of.Pool.ClassName(i))
			}
		}
		return all
	}
	sameSet := func(a, b []classfile.Index) bool {
		return slices.Equal(slices.Sorted(slices.Values(names(old, a...))), slices.Sorted(slices.Values(names(file, b...))))
	}
	sameComponent := func(a, b classfile.RecordComponent) bool {
		return old.Pool.UTF8(a.Name) == file.Pool.UTF8(b.Name) && old.Pool.UTF8(a.Descriptor) == file.Pool.UTF8(b.Descriptor)
	}
	sameField := func(a, b classfile.Field) bool {
		return a.Name == b.Name && a.Descriptor == b.Descriptor && a.Flags == b.Flags
	}
	switch {
	case old.SuperName != file.SuperName || !slices.Equal(names(old, old.Interfaces...), names(file, file.Interfaces...)):
		return "change superclass or interfaces"
	case old.Flags != file.Flags:
		return "change the class modifiers"
	case !slices.Equal(names(old, old.NestHost), names(file, file.NestHost)), !sameSet(old.NestMembers, file.NestMembers),
		!sameSet(old.PermittedSubclasses, file.PermittedSubclasses), !slices.EqualFunc(old.Record, file.Record, sameComponent):
		return "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute"
	case !slices.EqualFunc(old.Fields, file.Fields, sameField):
		return "change the schema (add/remove fields)"
	case slices.ContainsFunc(file.Methods, func(m classfile.Method) bool {
		return c.DeclaredMethod(m.Name, m.Descriptor) == nil
	}):
		return "add a method"
	case len(file.Methods) != len(c.Methods):
		return "delete a method"
	case slices.ContainsFunc(c.Methods, func(m *meta.Method) bool {
		return (meta.DeclarationIn(file, m).Flags^m.Flags)&^classfile.Native != 0
	}):
		return "change method modifiers"
	}
	return ""
}
