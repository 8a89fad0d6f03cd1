package natives

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("java/lang/Class", table{
		"getEnclosingMethod0":  ofClassFile(getEnclosingMethod),
		"getDeclaringClass0":   ofClassFile(getDeclaringClass),
		"getSimpleBinaryName0": ofClassFile(getSimpleBinaryName),
		"getDeclaredClasses0":  getDeclaredClasses,
		"getNestHost0": func(t *rt.Thread, a rt.Args) obj.Value {
			return link.NestHost(t, a.Class(0)).Mirror().Value()
		},
		"getNestMembers0":         ofClassFile(getNestMembers),
		"getPermittedSubclasses0": ofClassFile(getPermittedSubclasses),
	})
}

func getEnclosingMethod(t *rt.Thread, c *meta.Class) obj.Value {
	if c.File.EnclosingClass == 0 {
		return obj.Null.Value()
	}
	parts := []obj.Ref{link.ResolveClass(t, c.Pool, c.File.EnclosingClass).Mirror(), obj.Null, obj.Null}
	if c.File.EnclosingMethod != 0 {
		name, descriptor := c.File.Pool.NameAndType(c.File.EnclosingMethod)
		parts[1], parts[2] = t.NewString(name), t.NewString(descriptor)
	}
	return t.NewRefs(t.VM.Known.Object, parts).Value()
}

// innerEntry returns what the InnerClasses of holder say of the class inner.
func innerEntry(holder, inner *meta.Class) classfile.InnerClass {
	for _, entry := range holder.File.InnerClasses {
		if !inner.Hidden && holder.File.Pool.ClassName(entry.Inner) == inner.Name {
			return entry
		}
	}
	return classfile.InnerClass{}
}

func checkMembership(t *rt.Thread, outer, inner *meta.Class) {
	if outer.File != nil {
		if entry := innerEntry(outer, inner); entry.Outer != 0 && outer.File.Pool.ClassName(entry.Outer) == outer.File.Name {
			return
		}
	}
	t.Throw(rt.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute",
		outer.ExternalName(), inner.ExternalName())
}

func getDeclaringClass(t *rt.Thread, c *meta.Class) obj.Value {
	entry := innerEntry(c, c)
	if entry.Outer == 0 {
		return obj.Null.Value()
	}
	outer := link.ResolveClass(t, c.Pool, entry.Outer)
	checkMembership(t, outer, c)
	return outer.Mirror().Value()
}

func getSimpleBinaryName(t *rt.Thread, c *meta.Class) obj.Value {
	return reflection.PoolString(t, c.Pool, innerEntry(c, c).Name).Value()
}

func getDeclaredClasses(t *rt.Thread, a rt.Args) obj.Value {
	var members []*meta.Class
	if c := a.Class(0); c.File != nil {
		pool := c.Pool
		for _, entry := range pool.File.InnerClasses {
			if entry.Outer != 0 && pool.File.Pool.ClassName(entry.Outer) == c.Name {
				members = append(members, link.ResolveClass(t, pool, entry.Inner))
			}
		}
	}
	return reflection.NewMirrors(t, members).Value()
}

// resolvable returns the classes that can be loaded among some that a pool names.
func resolvable(t *rt.Thread, pool *meta.Pool, names []classfile.Index) (classes []*meta.Class) {
	for _, i := range names {
		thrown := t.Try(func() { classes = append(classes, link.ResolveClass(t, pool, i)) })
		if t.IsA(thrown, "java/lang/VirtualMachineError") {
			t.ThrowRef(thrown)
		}
	}
	return slices.DeleteFunc(classes, (*meta.Class).IsArray)
}

func getNestMembers(t *rt.Thread, c *meta.Class) obj.Value {
	host := link.NestHost(t, c)
	members := slices.DeleteFunc(resolvable(t, host.Pool, host.File.NestMembers), func(member *meta.Class) bool {
		return link.NestHost(t, member) != host
	})
	return reflection.NewMirrors(t, append([]*meta.Class{host}, members...)).Value()
}

func getPermittedSubclasses(t *rt.Thread, c *meta.Class) obj.Value {
	if c.File.PermittedSubclasses == nil {
		return obj.Null.Value()
	}
	return reflection.NewMirrors(t, resolvable(t, c.Pool, c.File.PermittedSubclasses)).Value()
}
