package natives

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/link"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/reflection"
	"example.com/jvmsa/vm/internal/rt"
)

// A poolReader answers for one entry of a class's constant pool.
type poolReader func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value

func init() {
	resolveConstant := func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value { return link.ResolveConstant(t, c.Pool, i) }
	members := []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref}
	register("jdk/internal/reflect/ConstantPool", table{
		"getSize0": func(_ *rt.Thread, a rt.Args) obj.Value { return obj.Int(int32(a.Class(1).File.Pool.Len())) },
		"getTagAt0": constant(func(_ *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			return obj.Int(int32(c.File.Pool.Tag(i)))
		}),
		"getIntAt0":            constant(resolveConstant, cf.TagInteger),
		"getLongAt0":           constant(resolveConstant, cf.TagLong),
		"getFloatAt0":          constant(resolveConstant, cf.TagFloat),
		"getDoubleAt0":         constant(resolveConstant, cf.TagDouble),
		"getStringAt0":         constant(resolveConstant, cf.TagString),
		"getClassAt0":          constant(resolveConstant, cf.TagClass),
		"getClassAtIfLoaded0":  constant(ifLoaded(resolveConstant), cf.TagClass),
		"getMethodAt0":         constant(reflectMember, members[1:]...),
		"getMethodAtIfLoaded0": constant(ifLoaded(reflectMember), members[1:]...),
		"getFieldAt0":          constant(reflectMember, cf.TagFieldref),
		"getFieldAtIfLoaded0":  constant(ifLoaded(reflectMember), cf.TagFieldref),
		"getUTF8At0": constant(func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			return reflection.PoolString(t, c, i).Value()
		}, cf.TagUTF8),
		"getClassRefIndexAt0": constant(func(_ *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			class, _ := c.File.Pool.Operands(i)
			return obj.Int(int32(class))
		}, members...),
		"getNameAndTypeRefIndexAt0": constant(func(_ *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			_, nameAndType := c.File.Pool.Operands(i)
			return obj.Int(int32(nameAndType))
		}, append([]cf.Tag{cf.TagInvokeDynamic}, members...)...),
		"getMemberRefInfoAt0": constant(func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			class, name, descriptor := c.File.Pool.Ref(i)
			return t.NewStrings([]string{c.File.Pool.ClassName(class), name, descriptor}).Value()
		}, members...),
		"getNameAndTypeRefInfoAt0": constant(func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
			name, descriptor := c.File.Pool.NameAndType(i)
			return t.NewStrings([]string{name, descriptor}).Value()
		}, cf.TagNameAndType),
	})
}

func getConstantPool(t *rt.Thread, c *meta.Class) obj.Value {
	pool := t.New(t.BootClass("jdk/internal/reflect/ConstantPool"))
	meta.SetField(pool, "constantPoolOop", c.Mirror().Value())
	return pool.Value()
}

// checkConstant accepts any entry when no tags are given.
func checkConstant(t *rt.Thread, c *meta.Class, index int32, tags ...cf.Tag) cf.Index {
	if index <= 0 || int(index) >= c.File.Pool.Len() {
		t.Throw(rt.IllegalArgumentException, "Constant pool index out of bounds")
	}
	if tags != nil && !slices.Contains(tags, c.File.Pool.Tag(cf.Index(index))) {
		t.Throw(rt.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return cf.Index(index)
}

func constant(read poolReader, tags ...cf.Tag) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		return read(t, a.Class(1), checkConstant(t, a.Class(1), a.Int(2), tags...))
	}
}

func ifLoaded(read poolReader) poolReader {
	return func(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
		class := i
		if c.File.Pool.Tag(i) != cf.TagClass {
			class, _ = c.File.Pool.Operands(i)
		}
		if c.Loader.Loaded(c.File.Pool.ClassName(class)) == nil {
			return obj.Null.Value()
		}
		return read(t, c, i)
	}
}

func reflectMember(t *rt.Thread, c *meta.Class, i cf.Index) obj.Value {
	class, name, descriptor := c.File.Pool.Ref(i)
	holder := link.ResolveClass(t, c.Pool, class)
	if f := holder.LookupField(name, descriptor); f != nil {
		return reflection.NewField(t, f).Value()
	}
	m := holder.LookupMethod(name, descriptor)
	if m == nil {
		t.Throw("java/lang/RuntimeException", "Unable to look up member in target class")
	}
	return reflection.NewMethod(t, m).Value()
}
