package meta

import (
	"cmp"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// A Field is a declared field. A static one is in its class's mirror.
type Field struct {
	Class            *Class
	Name, Descriptor string
	Flags            classfile.Flags
	Offset           int32
	Slot             int
	// An Injected field is the VM's own, and has no File.
	Injected bool
	File     *classfile.Field
	Pool     *Pool // which File refers to
}

func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// Kind returns the first letter of the descriptor, with 'L' for arrays too.
func (f *Field) Kind() byte { return obj.KindOf(f.Descriptor) }

// TrustedFinal reports whether not even reflection can change the field.
func (f *Field) TrustedFinal() bool {
	return f.Flags.Has(classfile.Final) && (f.IsStatic() || f.Class.Hidden || f.Class.File.Record != nil)
}

// Address returns where the field is until the next safepoint.
func (f *Field) Address(object obj.Ref) layout.Address {
	if f.IsStatic() {
		object = f.Class.Mirror()
	}
	return object.Oop().Field(f.Offset)
}

// Get reads the field. A reference gets a local handle of the thread.
func (f *Field) Get(t obj.Holder, object obj.Ref) obj.Value {
	return obj.Load(t, f.Address(object), f.Kind())
}

// Set writes the field.
func (f *Field) Set(object obj.Ref, v obj.Value) { obj.StoreValue(f.Address(object), f.Kind(), v) }

type injectedField struct{ name, descriptor string }

var injectedFields = map[string][]injectedField{
	"java/lang/Class": {
		{"klass", "J"}, {"array_klass", "J"}, {"oop_size", "I"}, {"static_oop_field_count", "I"},
	},
	"java/lang/ClassLoader":               {{"loader_data", "J"}},
	"java/lang/Module":                    {{"module_entry", "J"}},
	"java/lang/invoke/ResolvedMethodName": {{"vmtarget", "J"}},
	"java/lang/invoke/MemberName":         {{"vmindex", "J"}}, // a field's offset, or the address of a layout.Method
	"jdk/internal/vm/StackChunk":          {{"words", "[J"}, {"references", "[Ljava/lang/Object;"}},
	"jdk/internal/vm/Continuation":        {{"pin_count", "I"}},
}

func (c *Class) declareFields() {
	var injected []injectedField
	if c.Loader.IsBoot() {
		injected = injectedFields[c.Name]
	}
	fields := make([]Field, 0, len(c.File.Fields)+len(injected))
	for i := range c.File.Fields {
		file := &c.File.Fields[i]
		fields = append(fields, Field{
			Name: file.Name, Descriptor: file.Descriptor, Flags: file.Flags, File: file, Pool: c.Pool,
		})
	}
	for _, field := range injected {
		fields = append(fields, Field{Name: field.name, Descriptor: field.descriptor, Injected: true})
	}
	c.Fields = make([]*Field, len(fields))
	for i := range fields {
		fields[i].Class, fields[i].Slot, c.Fields[i] = c, i, &fields[i]
	}
}

// placeFields gives offsets from start on, and returns the end. References come
// first, which the collector needs of statics. Then come the largest, and small fields fill any gap.
func placeFields(fields []*Field, start int32) int32 {
	size := func(f *Field) int32 { return int32(obj.SizeOf(f.Kind())) }
	slices.SortStableFunc(fields, func(a, b *Field) int {
		return cmp.Or(cmp.Compare(obj.Bool(b.Kind() == 'L'), obj.Bool(a.Kind() == 'L')), cmp.Compare(size(b), size(a)))
	})
	for len(fields) > 0 {
		i := slices.IndexFunc(fields, func(f *Field) bool { return start%size(f) == 0 })
		if i < 0 {
			start++
			continue
		}
		fields[i].Offset = start
		start += size(fields[i])
		if i == 0 {
			fields = fields[1:]
		} else {
			fields = slices.Delete(fields, i, i+1)
		}
	}
	return start
}

func (c *Class) fieldsWhere(static bool) []*Field {
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f *Field) bool { return f.IsStatic() != static })
}

// layOutInstance places the instance fields and tells the collector of them.
func (c *Class) layOutInstance() {
	k := c.Klass.Instance()
	var references []int32
	start := int32(layout.HeaderSize)
	if c.Super != nil {
		start, references = c.Super.fieldsEnd, slices.Clone(c.Super.Klass.References.Values())
	}
	c.fieldsEnd = placeFields(c.fieldsWhere(false), start)
	for _, f := range c.fieldsWhere(false) {
		if f.Kind() == 'L' && (f.Name != "referent" || c.Name != ReferenceClass) {
			references = append(references, f.Offset)
		}
	}
	k.References = layout.NewArray(c.Loader.Arena, references)
	k.FieldWords = (c.fieldsEnd - layout.HeaderSize + layout.WordSize - 1) / layout.WordSize
	k.LayoutHelper = layout.AlignUp(c.fieldsEnd, layout.WordSize)
	if c.Finalizable || k.Kind == layout.MirrorKind || c.Flags.Has(classfile.Abstract|classfile.Interface) {
		k.LayoutHelper |= layout.SlowAllocation
	}
}

// LayOutStatics needs the size of java.lang.Class, after which they start.
func (c *Class) LayOutStatics() {
	k, start := c.Klass.Instance(), layout.Shared.MirrorStaticsOffset
	k.StaticWords = (placeFields(c.fieldsWhere(true), start) - start + layout.WordSize - 1) / layout.WordSize
	for _, f := range c.Fields {
		if f.IsStatic() && f.Kind() == 'L' {
			k.StaticReferences++
		}
	}
	k.Fields = layout.NewArray(c.Loader.Arena, c.fieldStream())
}

// fieldStream describes the fields in HotSpot's encoding.
func (c *Class) fieldStream() []byte {
	stream := layout.AppendUnsigned5(nil, uint32(len(c.File.Fields)), uint32(len(c.Fields)-len(c.File.Fields)))
	for _, f := range c.Fields {
		if f.Injected {
			stream = layout.AppendUnsigned5(stream, injectedSymbol(f.Name), injectedSymbol(f.Descriptor),
				uint32(f.Offset), 0, 1<<layout.FieldInjectedBit)
			continue
		}
		var flags uint32
		var optional []uint32
		if f.File.ConstantValue != 0 {
			flags, optional = flags|1<<layout.FieldInitializedBit, append(optional, uint32(f.File.ConstantValue))
		}
		if f.File.Signature != 0 {
			flags, optional = flags|1<<layout.FieldGenericBit, append(optional, uint32(f.File.Signature))
		}
		stream = layout.AppendUnsigned5(stream, uint32(f.File.NameIndex),
			uint32(f.File.DescriptorIndex), uint32(f.Offset), uint32(f.Flags), flags)
		stream = layout.AppendUnsigned5(stream, optional...)
	}
	return stream
}

var injectedSymbols = sync.OnceValue(func() []string {
	symbols := []string{""}
	for _, fields := range injectedFields {
		for _, field := range fields {
			symbols = append(symbols, field.name, field.descriptor)
		}
	}
	slices.Sort(symbols)
	symbols = slices.Compact(symbols)
	for i, text := range symbols {
		layout.Shared.InjectedSymbols[i] = layout.NewSymbol(nil, text)
	}
	return symbols
})

func injectedSymbol(text string) uint32 { return uint32(slices.Index(injectedSymbols(), text)) }
