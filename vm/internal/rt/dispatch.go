package rt

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

// A vtable has only the methods that classes declare. A method of an interface is
// always reached through the itable, whose entries are filled on first use.

func (m *Method) isVirtual() bool {
	return !m.Flags.Has(classfile.Static|classfile.Private) && m.Name[0] != '<'
}

func (m *Method) isPackagePrivate() bool { return !m.Flags.Has(classfile.Public | classfile.Protected) }

// isOpenSlot reports whether a method of any package can override a slot of the
// vtable. That stays so when a package-private method takes the slot.
func (c *Class) isOpenSlot(slot int) bool {
	for ; c != nil && slot < len(c.vtable); c = c.Super {
		if !c.vtable[slot].isPackagePrivate() {
			return true
		}
	}
	return false
}

func (c *Class) buildVtable() (overridden []*Method, err error) {
	if c.IsInterface() {
		for _, m := range c.Methods {
			if m.isVirtual() {
				m.Arena.Index = int32(m.Slot)
			}
		}
		return nil, nil
	}
	var inherited []*Method
	if c.Super != nil {
		inherited = c.Super.vtable
	}
	c.vtable = slices.Clone(inherited)
	for _, m := range c.Methods {
		if !m.isVirtual() {
			continue
		}
		for i, super := range inherited {
			if m.Name != super.Name || m.Descriptor != super.Descriptor {
				continue
			}
			open, directly := c.Super.isOpenSlot(i), !super.isPackagePrivate() || c.inSamePackage(super.Class)
			if !open && !directly {
				continue
			}
			if directly && super.Flags.Has(classfile.Final) {
				problem := fmt.Sprintf("class %s overrides final method %s.%s%s", c, super.Class, m.Name, m.Descriptor)
				return nil, &classfile.Error{Class: "java/lang/IncompatibleClassChangeError", Message: problem}
			}
			c.vtable[i], overridden = m, append(overridden, super)
			if !open || !m.isPackagePrivate() { // else fewer methods override m than the slot, and it needs its own
				m.Arena.Index = int32(i)
			}
		}
		if m.Arena.Index == notVirtual {
			m.Arena.Index, c.vtable = int32(len(c.vtable)), append(c.vtable, m)
		}
	}
	c.publishVtable()
	return overridden, nil
}

func (c *Class) publishVtable() {
	c.Klass.VtableLength = int32(len(c.vtable))
	for i, m := range c.vtable {
		c.Klass.VirtualMethods()[i] = layout.AddressOf(m.Arena)
	}
}

func (c *Class) buildItable() {
	var entries []layout.ItableEntry
	if c.IsArray() || !c.Flags.Has(classfile.Abstract|classfile.Interface) {
		for _, super := range c.allInterfaces {
			if len(super.Methods) > 0 {
				entries = append(entries, layout.ItableEntry{Interface: super.Klass.Address(), Methods: c.Loader.Arena.Allocate(len(super.Methods) * layout.WordSize)})
			}
		}
	}
	c.Klass.Itable = layout.CopySlice(c.Loader.Arena, append(entries, layout.ItableEntry{}))
}

// itableSlot returns where a class keeps its implementation of an interface method, or nil.
func itableSlot(k *layout.Klass, m *layout.Method) *layout.Address {
	for at := k.Itable; ; at = at.Plus(layout.SizeOf[layout.ItableEntry]()) {
		switch entry := layout.At[layout.ItableEntry](at); entry.Interface {
		case m.Holder:
			return entry.Methods.Plus(int(m.Index) * layout.WordSize).Pointer()
		case 0:
			return nil
		}
	}
}

// Select returns the method that a call of m runs on an instance of a class.
func (t *Thread) Select(receiver *Class, m *Method) *Method {
	switch {
	case m.Arena.Index == notVirtual:
		return m
	case !m.Class.IsInterface():
		selected := receiver.vtable[m.Arena.Index]
		if selected.IsAbstract() {
			t.throwAbstract(receiver, m, selected)
		}
		return selected
	}
	slot := itableSlot(receiver.Klass, m.Arena)
	if slot == nil {
		t.ThrowNotImplemented(receiver, m.Class)
	}
	if *slot == 0 {
		*slot = layout.AddressOf(t.selectForInterface(receiver, m).Arena)
	}
	return MethodOf(slot.Method())
}

// ThrowNotImplemented reports an interface call on an object of the wrong class.
func (t *Thread) ThrowNotImplemented(receiver, wanted *Class) {
	t.Throw(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", receiver, wanted)
}

func (t *Thread) selectForInterface(receiver *Class, m *Method) *Method {
	var selected *Method
	for c := receiver; c != nil && selected == nil; c = c.Super {
		if declared := c.DeclaredMethod(m.Name, m.Descriptor); declared != nil && declared.isVirtual() {
			selected = declared
		}
	}
	if selected == nil {
		selected = t.selectDefault(receiver, m)
	}
	switch {
	case selected == nil || selected.IsAbstract():
		t.throwAbstract(receiver, m, selected)
	case !selected.Flags.Has(classfile.Public):
		t.Throw(IllegalAccessError, "'%s'", classfile.SourceMethod(receiver.Name, m.Name, m.Descriptor))
	}
	t.constrainOverride(receiver, selected, m)
	return selected
}

// selectDefault returns the one default method that a class inherits for m, or nil.
func (t *Thread) selectDefault(c *Class, m *Method) *Method {
	concrete := withoutAbstract(c.maximallySpecific(m.Name, m.Descriptor))
	if len(concrete) == 0 {
		return nil
	}
	if len(concrete) > 1 {
		var names []string
		for _, candidate := range concrete {
			names = append(names, candidate.Class.Name+"."+candidate.Name)
		}
		t.Throw(IncompatibleClassChangeError, "Conflicting default methods: %s", strings.Join(names, " "))
	}
	return concrete[0]
}

func (t *Thread) constrainOverride(c *Class, m, super *Method) {
	if m.Class.Loader == super.Class.Loader {
		return
	}
	t.constrainLoaders(m.Descriptor, m.Class.Loader, super.Class.Loader, func(className string) string {
		return fmt.Sprintf("loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s of the selected method's type %s "+
			"and the class loader %s for its super type %s have different Class objects for the type %s used in the signature",
			c, m, m.Class.Loader.Name(), m.Class, super.Class.Loader.Name(), super.Class, classfile.ExternalName(className))
	})
}

func (t *Thread) throwAbstract(receiver *Class, resolved, selected *Method) {
	abstract := ""
	if resolved.IsAbstract() {
		abstract = "abstract "
	}
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s %s(%s)' of %s %s.",
		receiver, abstract, classfile.SourceType(classfile.ReturnType(resolved.Descriptor)), resolved.Name,
		classfile.SourceParameters(resolved.Descriptor), resolved.Class.kindName(), resolved.Class)
	if selected != nil && selected != resolved {
		message += fmt.Sprintf(" Selected method is 'abstract %s'.", selected)
	}
	t.Throw(AbstractMethodError, "%s", message)
}
