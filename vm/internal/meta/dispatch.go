package meta

import (
	"fmt"
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

func (m *Method) IsVirtual() bool {
	return !m.Flags.Has(classfile.Static|classfile.Private) && m.Name[0] != '<'
}

func (m *Method) isPackagePrivate() bool { return !m.Flags.Has(classfile.Public | classfile.Protected) }

// isOpenSlot reports whether a method of any package can override a slot of the
// vtable. That stays so when a package-private method takes the slot.
func (c *Class) isOpenSlot(slot int) bool {
	for ; c != nil && slot < len(c.Vtable); c = c.Super {
		if !c.Vtable[slot].isPackagePrivate() {
			return true
		}
	}
	return false
}

func (c *Class) buildVtable() (overridden []*Method, err error) {
	if c.IsInterface() {
		for _, m := range c.Methods {
			if m.IsVirtual() {
				m.Arena.Index = int32(m.Slot)
			}
		}
		return nil, nil
	}
	var inherited []*Method
	if c.Super != nil {
		inherited = c.Super.Vtable
	}
	c.Vtable = slices.Clone(inherited)
	for _, m := range c.Methods {
		if !m.IsVirtual() {
			continue
		}
		for i, super := range inherited {
			if m.Name != super.Name || m.Descriptor != super.Descriptor {
				continue
			}
			open, directly := c.Super.isOpenSlot(i), !super.isPackagePrivate() || c.InSamePackage(super.Class)
			if !open && !directly {
				continue
			}
			if directly && super.Flags.Has(classfile.Final) {
				problem := fmt.Sprintf("class %s overrides final method %s.%s%s", c, super.Class, m.Name, m.Descriptor)
				return nil, &classfile.Error{Class: "java/lang/IncompatibleClassChangeError", Message: problem}
			}
			c.Vtable[i], overridden = m, append(overridden, super)
			if !open || !m.isPackagePrivate() { // else fewer methods override m than the slot, and it needs its own
				m.Arena.Index = int32(i)
			}
		}
		if m.Arena.Index == NotVirtual {
			m.Arena.Index, c.Vtable = int32(len(c.Vtable)), append(c.Vtable, m)
		}
	}
	c.publishVtable()
	return overridden, nil
}

func (c *Class) publishVtable() {
	c.Klass.VtableLength = int32(len(c.Vtable))
	for i, m := range c.Vtable {
		c.Klass.VirtualMethods()[i] = layout.AddressOf(m.Arena)
	}
}

func (c *Class) buildItable() {
	var entries []layout.ItableEntry
	if c.IsArray() || !c.Flags.Has(classfile.Abstract|classfile.Interface) {
		for _, super := range c.allInterfaces {
			if len(super.Methods) > 0 {
				entries = append(entries, layout.ItableEntry{
					Interface: super.Klass.Address(), Methods: c.Loader.Arena.Allocate(len(super.Methods) * layout.WordSize),
				})
			}
		}
	}
	c.Klass.Itable = layout.CopySlice(c.Loader.Arena, append(entries, layout.ItableEntry{}))
}

// ItableSlot returns where a class keeps its implementation of an interface method, or nil.
func ItableSlot(k *layout.Klass, m *layout.Method) *layout.Address {
	for at := k.Itable; ; at = at.Plus(layout.SizeOf[layout.ItableEntry]()) {
		switch entry := layout.At[layout.ItableEntry](at); entry.Interface {
		case m.Holder:
			return entry.Methods.Plus(int(m.Index) * layout.WordSize).Pointer()
		case 0:
			return nil
		}
	}
}
