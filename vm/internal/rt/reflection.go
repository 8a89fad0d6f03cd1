package rt

import "example.com/jvmsa/vm/internal/classfile"

// Get reads a field that the VM knows an object of the class library to have.
func (t *Thread) Get(object Ref, field string) Value {
	return libraryField(object, field).Get(t, object)
}

// Set is the counterpart of Get.
func Set(object Ref, field string, value Value) { libraryField(object, field).Set(object, value) }

// libraryField passes over a program's subclasses, whose fields may have the same names.
func libraryField(object Ref, name string) *Field {
	c := object.Class()
	for !c.Loader.isBoot() {
		c = c.Super
	}
	return c.Field(name)
}

// IsA is instanceof for a boot class. It loads nothing, so it works when memory has run out.
func (t *Thread) IsA(object Ref, className string) bool {
	c := t.VM.Boot.Loaded(className)
	return c != nil && object.IsA(c)
}

// Instantiate is New for a class that a program chose.
func (t *Thread) Instantiate(c *Class) Ref {
	switch {
	case c.File == nil || c.Flags.Has(classfile.Abstract|classfile.Interface):
		t.Throw("java/lang/InstantiationException", "%s", c.ExternalName())
	case c.Name == "java/lang/Class":
		t.Throw("java/lang/IllegalAccessException", "%s", c.ExternalName())
	}
	return t.New(c)
}

// ReflectedMethod returns the method of a Method or a Constructor.
func (t *Thread) ReflectedMethod(object Ref) *Method {
	return ClassOf(t.Get(object, "clazz").Ref()).Methods[t.Get(object, "slot").Int()]
}

// ReflectedField returns the field of a Field.
func (t *Thread) ReflectedField(object Ref) *Field {
	return ClassOf(t.Get(object, "clazz").Ref()).Fields[t.Get(object, "slot").Int()]
}

// ReflectField makes a java.lang.reflect.Field.
func (t *Thread) ReflectField(f *Field) Ref {
	object := t.newMember("java/lang/reflect/Field", f.Class, f.Slot, &f.File.Member)
	Set(object, "name", t.Intern(f.Name).Value())
	Set(object, "type", t.TypeClass(f.Class.Loader, f.Descriptor).Mirror().Value())
	Set(object, "trustedFinal", Bool(f.TrustedFinal()))
	return object
}

// ReflectMethod makes a java.lang.reflect.Method or Constructor.
func (t *Thread) ReflectMethod(m *Method) Ref {
	var object Ref
	if m.Name == classfile.ConstructorName {
		object = t.newMember("java/lang/reflect/Constructor", m.Class, m.Slot, &m.File.Member)
	} else {
		object = t.newMember("java/lang/reflect/Method", m.Class, m.Slot, &m.File.Member)
		Set(object, "name", t.Intern(m.Name).Value())
		Set(object, "returnType", t.TypeClass(m.Class.Loader, classfile.ReturnType(m.Descriptor)).Mirror().Value())
		Set(object, "annotationDefault", t.BytesOrNull(m.File.AnnotationDefault).Value())
	}
	var parameters, exceptions []*Class
	for descriptor := range classfile.ParameterTypes(m.Descriptor) {
		parameters = append(parameters, t.TypeClass(m.Class.Loader, descriptor))
	}
	for _, i := range m.File.Exceptions {
		exceptions = append(exceptions, t.ResolveClass(m.Pool, i))
	}
	Set(object, "parameterTypes", t.NewMirrors(parameters).Value())
	Set(object, "exceptionTypes", t.NewMirrors(exceptions).Value())
	Set(object, "parameterAnnotations", t.BytesOrNull(m.File.ParameterAnnotations).Value())
	return object
}

func (t *Thread) newMember(className string, holder *Class, slot int, member *classfile.Member) Ref {
	object := t.New(t.BootClass(className))
	Set(object, "clazz", holder.Mirror().Value())
	Set(object, "slot", Int(int32(slot)))
	Set(object, "modifiers", Int(int32(member.Flags)))
	Set(object, "signature", t.PoolString(holder, member.Signature).Value())
	Set(object, "annotations", t.BytesOrNull(member.Annotations).Value())
	return object
}

// PoolString returns a UTF8 constant of a class, and null for index 0.
func (t *Thread) PoolString(c *Class, i classfile.Index) Ref {
	if i == 0 {
		return Null
	}
	return t.NewString(c.File.Pool.UTF8(i))
}

// BytesOrNull is NewBytes, with null for nil.
func (t *Thread) BytesOrNull(data []byte) Ref {
	if data == nil {
		return Null
	}
	return t.NewBytes(data)
}

// NewMirrors makes a Class[].
func (t *Thread) NewMirrors(classes []*Class) Ref {
	return NewArrayOf(t, "java/lang/Class", classes, (*Class).Mirror)
}

// NewStrings makes a String[] from modified UTF-8.
func (t *Thread) NewStrings(texts []string) Ref {
	return NewArrayOf(t, "java/lang/String", texts, t.NewString)
}

// NewArrayOf makes an array of a boot class, with one element for each item.
func NewArrayOf[Item any](t *Thread, element string, items []Item, convert func(Item) Ref) Ref {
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
func (t *Thread) Box(kind byte, v Value) Ref {
	box := t.New(t.BootClass(boxNames[kind]))
	Set(box, "value", v)
	return box
}

// Unbox is the inverse of Box. The kind is 0 for any other object.
func Unbox(box Ref) (kind byte, v Value) {
	if box.Oop() == 0 {
		return 0, 0
	}
	c := box.Class()
	if f := c.Field("value"); f != nil && boxNames[f.Kind()] == c.Name {
		return f.Kind(), loadPrimitive(f.Kind(), f.Address(box))
	}
	return 0, 0
}
