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
type poolReader func(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value

func init() {
	resolveConstant := link.ResolveConstant
	members := []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref}
	register("jdk/internal/reflect/ConstantPool", table{
		"getSize0": func(_ *rt.Thread, a rt.Args) obj.Value {
			return obj.Int(int32(a.Class(1).ReflectedPool().File.Pool.Len()))
		},
		"getTagAt0": constant(func(_ *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			return obj.Int(int32(p.File.Pool.Tag(i)))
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
		"getUTF8At0": constant(func(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			return reflection.PoolString(t, p, i).Value()
		}, cf.TagUTF8),
		"getClassRefIndexAt0": constant(func(_ *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			class, _ := p.File.Pool.Operands(i)
			return obj.Int(int32(class))
		}, members...),
		"getNameAndTypeRefIndexAt0": constant(func(_ *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			_, nameAndType := p.File.Pool.Operands(i)
			return obj.Int(int32(nameAndType))
		}, append([]cf.Tag{cf.TagInvokeDynamic}, members...)...),
		"getMemberRefInfoAt0": constant(func(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			class, name, descriptor := p.File.Pool.Ref(i)
			return t.NewStrings([]string{p.File.Pool.ClassName(class), name, descriptor}).Value()
		}, members...),
		"getNameAndTypeRefInfoAt0": constant(func(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
			name, descriptor := p.File.Pool.NameAndType(i)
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
func checkConstant(t *rt.Thread, c meta.Constant, tags ...cf.Tag) {
	if c.Pool == nil || int(c.Index) >= c.Pool.File.Pool.Len() {
		t.Throw(rt.IllegalArgumentException, "Constant pool index out of bounds")
	}
	if tags != nil && !slices.Contains(tags, c.Pool.File.Pool.Tag(c.Index)) {
		t.Throw(rt.IllegalArgumentException, "Wrong type at constant pool index")
	}
}

func constant(read poolReader, tags ...cf.Tag) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		c := a.Class(1).Reflected(int(a.Int(2)))
		checkConstant(t, c, tags...)
		return read(t, c.Pool, c.Index)
	}
}

func ifLoaded(read poolReader) poolReader {
	return func(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
		class := i
		if p.File.Pool.Tag(i) != cf.TagClass {
			class, _ = p.File.Pool.Operands(i)
		}
		if p.Class.Loader.Loaded(p.File.Pool.ClassName(class)) == nil {
			return obj.Null.Value()
		}
		return read(t, p, i)
	}
}

func reflectMember(t *rt.Thread, p *meta.Pool, i cf.Index) obj.Value {
	class, name, descriptor := p.File.Pool.Ref(i)
	holder := link.ResolveClass(t, p, class)
	if f := holder.LookupField(name, descriptor); f != nil {
		return reflection.NewField(t, f).Value()
	}
	m := holder.LookupMethod(name, descriptor)
	if m == nil {
		t.Throw("java/lang/RuntimeException", "Unable to look up member in target class")
	}
	return reflection.NewMethod(t, m).Value()
}
