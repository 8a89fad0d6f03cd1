package classfile

import "math/bits"

const visibility = Public | Private | Protected

func (f Flags) hasAll(mask Flags) bool { return f&mask == mask }

func (f Flags) oneVisibility() bool { return bits.OnesCount16(uint16(f&visibility)) <= 1 }

func validClassFlags(f Flags, major uint16) bool {
	switch {
	case f.hasAll(Abstract | Final):
		return false
	case f.Has(Interface):
		return f.Has(Abstract) && (major < Java5 || !f.Has(Super|Enum))
	}
	return major < Java5 || !f.Has(Annotation)
}

func validFieldFlags(f Flags, c *Class) bool {
	if c.Flags.Has(Interface) {
		return f.hasAll(Public|Static|Final) && !f.Has(Private|Protected|Volatile|Transient) &&
			(c.Major < Java5 || !f.Has(Enum))
	}
	return f.oneVisibility() && !f.hasAll(Final|Volatile)
}

func validMethodFlags(m *Method, c *Class) bool {
	f := m.Flags
	notAbstract := Final | Native | Private | Static
	if c.Major >= Java5 {
		notAbstract |= Synchronized
		if c.Major < Java17 {
			notAbstract |= Strict
		}
	}
	switch isInterface := c.Flags.Has(Interface); {
	case isInterface && c.Major < Java5:
		return f.hasAll(Public|Abstract) && !f.Has(Static|Final|Native)
	case f.Has(Abstract) && f.Has(notAbstract), !f.oneVisibility():
		return false
	case isInterface && c.Major < Java8:
		return f.hasAll(Public | Abstract)
	case isInterface:
		return f.Has(Public|Private) && !f.Has(Native|Final|Synchronized)
	case m.Name == ConstructorName:
		return !f.Has(Static|Final|Synchronized|Native|Abstract) && (c.Major < Java5 || !f.Has(Bridge))
	}
	return true
}
