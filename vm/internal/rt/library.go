package rt

import (
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// Get reads a field that the VM knows an object of the class library to have.
func (t *Thread) Get(object obj.Ref, field string) obj.Value {
	return meta.LibraryField(object, field).Get(t, object)
}

// IsA is instanceof for a boot class. It loads nothing, so it works when memory has run out.
func (t *Thread) IsA(object obj.Ref, className string) bool {
	c := t.VM.Boot.Loaded(className)
	return c != nil && meta.IsInstance(object, c)
}

// Instantiate is New for a class that a program chose.
func (t *Thread) Instantiate(c *meta.Class) obj.Ref {
	switch {
	case c.File == nil || c.Flags.Has(classfile.Abstract|classfile.Interface):
		t.Throw("java/lang/InstantiationException", "%s", c.ExternalName())
	case c.Name == "java/lang/Class":
		t.Throw("java/lang/IllegalAccessException", "%s", c.ExternalName())
	}
	return t.New(c)
}

// NewStrings makes a String[] from modified UTF-8.
func (t *Thread) NewStrings(texts []string) obj.Ref {
	return NewArrayOf(t, "java/lang/String", texts, t.NewString)
}

// NewArrayOf makes an array of a boot class, with one element for each item.
func NewArrayOf[Item any](t *Thread, element string, items []Item, convert func(Item) obj.Ref) obj.Ref {
	array := t.NewObjectArray(t.BootClass(element), len(items))
	for i, item := range items {
		mark := t.Mark()
		t.SetElement(array, i, convert(item))
		t.Release(mark)
	}
	return array
}

var boxNames = map[byte]string{
	'Z': "java/lang/Boolean", 'B': "java/lang/Byte", 'C': "java/lang/Character", 'S': "java/lang/Short",
	'I': "java/lang/Integer", 'J': "java/lang/Long", 'F': "java/lang/Float", 'D': "java/lang/Double",
}

// Box wraps a primitive in a new object.
func (t *Thread) Box(kind byte, v obj.Value) obj.Ref {
	box := t.New(t.BootClass(boxNames[kind]))
	meta.SetField(box, "value", v)
	return box
}

// Unbox is the inverse of Box. The kind is 0 for any other object.
func Unbox(box obj.Ref) (kind byte, v obj.Value) {
	if box.Oop() == 0 {
		return 0, 0
	}
	c := meta.TypeOf(box)
	if f := c.Field("value"); f != nil && boxNames[f.Kind()] == c.Name {
		return f.Kind(), obj.LoadPrimitive(f.Kind(), f.Address(box))
	}
	return 0, 0
}
