package rt

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
)

// maySee reports whether a class's own modifiers let c use it. Its module has a say too.
func (c *Class) maySee(target *Class) bool {
	return target.Flags.Has(classfile.Public) || c.inSamePackage(target)
}

func (t *Thread) checkClassAccess(from, target *Class) {
	if target = target.Element(); target.Primitive != 0 {
		return
	}
	if !from.maySee(target) {
		t.Throw(IllegalAccessError, "failed to access class %s from class %s (%s)", target, from, t.placesOf(target, from))
	}
	if problem := from.moduleAccessError(&t.VM.modules, target); problem != "" {
		t.Throw(IllegalAccessError, "%s", problem)
	}
}

func (t *Thread) checkSupertypeAccess(c *Class) {
	for _, super := range append([]*Class{c.Super}, c.Interfaces...) {
		relation, verb := "superclass", "inherit from sealed class"
		if super.IsInterface() {
			relation, verb = "superinterface", "implement sealed interface"
			if c.IsInterface() {
				verb = "extend sealed interface"
			}
		}
		if !super.permits(c) {
			t.Throw(IncompatibleClassChangeError, "class %s cannot %s %s", c, verb, super)
		}
		if !c.maySee(super) {
			if super.kindName() == "abstract class" {
				relation = "abstract superclass"
			}
			t.Throw(IllegalAccessError, "class %s cannot access its %s %s (%s)", c, relation, super, t.placesOf(c, super))
		}
		if problem := c.moduleAccessError(&t.VM.modules, super); problem != "" {
			t.Throw(IllegalAccessError, "%s access check failed: %s", relation, problem)
		}
	}
}

func (c *Class) permits(subclass *Class) bool {
	if c.File.PermittedSubclasses == nil {
		return true
	}
	return c.Module == subclass.Module && c.maySee(subclass) && c.lists(c.File.PermittedSubclasses, subclass)
}

func (c *Class) lists(entries []classfile.Index, other *Class) bool {
	return slices.ContainsFunc(entries, func(i classfile.Index) bool { return c.File.Pool.ClassName(i) == other.Name })
}

// canAccess reports whether a class may use a member of holder that it names through another class.
func (t *Thread) canAccess(from, named, holder *Class, flags classfile.Flags) bool {
	switch {
	case flags.Has(classfile.Public) || from == holder:
		return true
	case flags.Has(classfile.Private):
		return t.NestHost(from) == t.NestHost(holder)
	case from.inSamePackage(holder):
		return true
	}
	return flags.Has(classfile.Protected) && from.IsSubtypeOf(holder) &&
		(flags.Has(classfile.Static) || named.IsSubtypeOf(from) || from.IsSubtypeOf(named))
}

// NestHost returns the host of a class's nest. A class whose claim fails is its own.
func (t *Thread) NestHost(c *Class) *Class {
	if host := c.nestHost.Load(); host != nil {
		return host
	}
	host := c
	if c.File != nil && c.File.NestHost != 0 && !c.Hidden {
		thrown := t.Try(func() {
			claimed := t.ResolveClass(c.Pool, c.File.NestHost)
			if claimed.File != nil && claimed.inSamePackage(c) && claimed.lists(claimed.File.NestMembers, c) {
				host = claimed
			}
		})
		if t.IsA(thrown, "java/lang/VirtualMachineError") {
			t.ThrowRef(thrown)
		}
	}
	c.nestHost.CompareAndSwap(nil, host)
	return c.nestHost.Load()
}

// accessWords returns the modifiers that an IllegalAccessError mentions.
func accessWords(flags classfile.Flags) (words string) {
	if flags.Has(classfile.Abstract) {
		words = "abstract "
	}
	if flags.Has(classfile.Protected) {
		words += "protected "
	}
	if flags.Has(classfile.Private) {
		words += "private "
	}
	return words
}
