package meta

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
)

// MaySee reports whether a class's own modifiers let c use it. Its module has a say too.
func (c *Class) MaySee(target *Class) bool {
	return target.Flags.Has(classfile.Public) || c.InSamePackage(target)
}

func (c *Class) Permits(subclass *Class) bool {
	if c.File.PermittedSubclasses == nil {
		return true
	}
	return c.Module == subclass.Module && c.MaySee(subclass) && c.Lists(c.File.PermittedSubclasses, subclass)
}

func (c *Class) Lists(entries []classfile.Index, other *Class) bool {
	return slices.ContainsFunc(entries, func(i classfile.Index) bool { return c.File.Pool.ClassName(i) == other.Name })
}
