package rt

import (
	"fmt"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
)

// A vtable has only the methods that classes declare. A method of an interface is
// always reached through the itable, whose entries are filled on first use.

// Select returns the method that a call of m runs on an instance of a class.
func (t *Thread) Select(receiver *meta.Class, m *meta.Method) *meta.Method {
	return t.lookUp(receiver, m).Latest()
}

func (t *Thread) lookUp(receiver *meta.Class, m *meta.Method) *meta.Method {
	switch {
	case m.Arena.Index == meta.NotVirtual:
		return m
	case !m.Class.IsInterface():
		selected := receiver.Vtable[m.Arena.Index]
		if selected.IsAbstract() {
			t.throwAbstract(receiver, m, selected)
		}
		return selected
	}
	slot := meta.ItableSlot(receiver.Klass, m.Arena)
	if slot == nil {
		t.ThrowNotImplemented(receiver, m.Class)
	}
	if *slot == 0 {
		*slot = layout.AddressOf(t.selectForInterface(receiver, m).Arena)
	}
	return meta.MethodOf(slot.Method())
}

// ThrowNotImplemented reports an interface call on an object of the wrong class.
func (t *Thread) ThrowNotImplemented(receiver, wanted *meta.Class) {
	t.Throw(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", receiver, wanted)
}

func (t *Thread) selectForInterface(receiver *meta.Class, m *meta.Method) *meta.Method {
	var selected *meta.Method
	for c := receiver; c != nil && selected == nil; c = c.Super {
		if declared := c.DeclaredMethod(m.Name, m.Descriptor); declared != nil && declared.IsVirtual() {
			selected = declared
		}
	}
	if selected == nil {
		selected = t.SelectDefault(receiver, m)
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

// SelectDefault returns the one default method that a class inherits for m, or nil.
func (t *Thread) SelectDefault(c *meta.Class, m *meta.Method) *meta.Method {
	concrete := meta.WithoutAbstract(c.MaximallySpecific(m.Name, m.Descriptor))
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

func (t *Thread) constrainOverride(c *meta.Class, m, super *meta.Method) {
	if m.Class.Loader == super.Class.Loader {
		return
	}
	t.ConstrainLoaders(m.Descriptor, m.Class.Loader, super.Class.Loader, func(className string) string {
		return fmt.Sprintf("loader constraint violation for class %s: when selecting overriding method '%s' "+
			"the class loader %s of the selected method's type %s "+
			"and the class loader %s for its super type %s have different Class objects for the type %s used in the signature",
			c, m, m.Class.Loader.Name(), m.Class, super.Class.Loader.Name(), super.Class, classfile.ExternalName(className))
	})
}

func (t *Thread) throwAbstract(receiver *meta.Class, resolved, selected *meta.Method) {
	abstract := ""
	if resolved.IsAbstract() {
		abstract = "abstract "
	}
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation "+
		"of the resolved method '%s%s %s(%s)' of %s %s.",
		receiver, abstract, classfile.SourceType(classfile.ReturnType(resolved.Descriptor)), resolved.Name,
		classfile.SourceParameters(resolved.Descriptor), resolved.Class.KindName(), resolved.Class)
	if selected != nil && selected != resolved {
		message += fmt.Sprintf(" Selected method is 'abstract %s'.", selected)
	}
	t.Throw(AbstractMethodError, "%s", message)
}
