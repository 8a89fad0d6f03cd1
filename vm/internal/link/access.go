package link

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/rt"
)

func checkClassAccess(t *rt.Thread, from, target *meta.Class) {
	if target = target.Element(); target.Primitive != 0 {
		return
	}
	if !from.MaySee(target) {
		t.Throw(rt.IllegalAccessError, "failed to access class %s from class %s (%s)", target, from, t.PlacesOf(target, from))
	}
	if problem := from.ModuleAccessError(&t.VM.Modules, target); problem != "" {
		t.Throw(rt.IllegalAccessError, "%s", problem)
	}
}

// canAccess reports whether a class may use a member of holder that it names through another class.
func canAccess(t *rt.Thread, from, named, holder *meta.Class, flags classfile.Flags) bool {
	switch {
	case flags.Has(classfile.Public) || from == holder:
		return true
	case flags.Has(classfile.Private):
		return NestHost(t, from) == NestHost(t, holder)
	case from.InSamePackage(holder):
		return true
	}
	return flags.Has(classfile.Protected) && from.IsSubtypeOf(holder) &&
		(flags.Has(classfile.Static) || named.IsSubtypeOf(from) || from.IsSubtypeOf(named))
}

// NestHost returns the host of a class's nest. A class whose claim fails is its own.
func NestHost(t *rt.Thread, c *meta.Class) *meta.Class {
	if host := c.Host.Load(); host != nil {
		return host
	}
	host := c
	if c.File != nil && c.File.NestHost != 0 && !c.Hidden {
		thrown := t.Try(func() {
			claimed := ResolveClass(t, c.Pool, c.File.NestHost)
			if claimed.File != nil && claimed.InSamePackage(c) && claimed.Lists(claimed.File.NestMembers, c) {
				host = claimed
			}
		})
		if t.IsA(thrown, "java/lang/VirtualMachineError") {
			t.ThrowRef(thrown)
		}
	}
	c.Host.CompareAndSwap(nil, host)
	return c.Host.Load()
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
