package rt

import (
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

// The flags of a java.lang.invoke.MemberName, above its modifiers.
const (
	memberIsMethod = 0x10000 << iota
	memberIsConstructor
	memberIsField
	_
	memberCallerSensitive
	memberTrustedFinal
	memberHidden

	memberKindShift = 24
	memberKindMask  = 15
)

var handleIntrinsics = map[string]Intrinsic{
	"invokeBasic": InvokeBasic, "linkToStatic": LinkToStatic, "linkToSpecial": LinkToSpecial,
	"linkToVirtual": LinkToVirtual, "linkToInterface": LinkToInterface, "linkToNative": LinkToNative,
}

func polymorphicDeclaration(c *Class, name string) *Method {
	if c.Name != "java/lang/invoke/MethodHandle" && c.Name != "java/lang/invoke/VarHandle" {
		return nil
	}
	i := slices.IndexFunc(c.Methods, func(m *Method) bool { return m.Name == name && m.IsNative() && m.Flags.Has(classfile.Varargs) })
	if i < 0 {
		return nil
	}
	return c.Methods[i]
}

func isSignaturePolymorphic(c *Class, name string) bool {
	return polymorphicDeclaration(c, name) != nil
}

func (t *Thread) linkPolymorphic(from, named *Class, name, descriptor string) resolution {
	declared := polymorphicDeclaration(named, name)
	if from != nil && !t.canAccess(from, named, named, declared.Flags) {
		t.Throw(IllegalAccessError, "class %s tried to access method '%s'", from, declared)
	}
	if handleIntrinsics[name] != NoIntrinsic {
		return resolution{method: t.VM.intrinsic(declared, descriptor)}
	}
	t.requireJava()
	return t.linkAdapter(from, "linkMethod", classType+"I"+classType+stringType+objectType,
		from.Mirror().Value(), Int(int32(classfile.RefInvokeVirtual)), named.Mirror().Value(), t.Intern(name).Value(), t.methodType(from, descriptor).Value())
}

// intrinsic returns a signature-polymorphic method with one shape of arguments.
func (vm *VM) intrinsic(declared *Method, descriptor string) *Method {
	erase := func(descriptor string) string {
		if classfile.IsReference(descriptor) {
			return objectType
		}
		return descriptor
	}
	shape := "("
	for parameter := range classfile.ParameterTypes(descriptor) {
		shape += erase(parameter)
	}
	shape += ")" + erase(classfile.ReturnType(descriptor))
	known, ok := vm.intrinsics.Load(declared.Name + shape)
	if !ok {
		file, m := *declared.File, &Method{}
		file.Descriptor, file.Flags = shape, file.Flags&^classfile.Varargs
		m.describe(declared.Class, &file, declared.Slot)
		m.Intrinsic, m.Hidden = handleIntrinsics[m.Name], true
		known, _ = vm.intrinsics.LoadOrStore(m.Name+shape, m)
	}
	return known.(*Method)
}

// MemberTarget returns the method of a resolved MemberName.
func (vm *VM) MemberTarget(member layout.Oop) *Method {
	return MethodOf(member.Field(vm.Known.MemberIndex.Offset).Pointer().Method())
}

// HandleTarget returns the method that invokeBasic runs for a method handle.
func (vm *VM) HandleTarget(handle layout.Oop) *Method {
	return vm.MemberTarget(handle.Ref(vm.Known.HandleForm.Offset).Ref(vm.Known.FormEntry.Offset))
}

func (t *Thread) setMember(member Ref, holder *Class, flags int32, kind classfile.RefKind, index int64) {
	known := &t.VM.Known
	known.MemberClass.Set(member, holder.Mirror().Value())
	known.MemberFlags.Set(member, Int(flags|int32(kind)<<memberKindShift))
	known.MemberIndex.Set(member, Long(index))
}

// InitFieldMember makes a MemberName stand for a field.
func (t *Thread) InitFieldMember(member Ref, f *Field, setter bool) {
	flags, kind := int32(f.Flags)|memberIsField, classfile.RefGetField
	if f.TrustedFinal() {
		flags |= memberTrustedFinal
	}
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	t.setMember(member, f.Class, flags, kind, int64(f.Offset))
}

// InitMethodMember makes a MemberName stand for a method that was found through a class.
func (t *Thread) InitMethodMember(member Ref, m *Method, named *Class, dispatch Dispatch) {
	flags, kind, holder := int32(m.Flags)|memberIsMethod, classfile.RefInvokeSpecial, m.Class
	switch {
	case m.Name == classfile.ConstructorName:
		flags ^= memberIsMethod | memberIsConstructor
	case dispatch == Static:
		kind = classfile.RefInvokeStatic
	case dispatch == ByVtable:
		kind = classfile.RefInvokeVirtual
	case dispatch == ByItable && named.IsInterface():
		kind = classfile.RefInvokeInterface
	case dispatch == ByItable:
		kind, holder = classfile.RefInvokeVirtual, named
	}
	if m.CallerSensitive {
		flags |= memberCallerSensitive
	}
	if m.Hidden {
		flags |= memberHidden
	}
	t.setMember(member, holder, flags, kind, int64(layout.AddressOf(m.Arena)))
}

// ResolveMember links a MemberName that has a class, a name and a type. Without a caller, access is not checked.
func (t *Thread) ResolveMember(member Ref, caller *Class) {
	known := &t.VM.Known
	if known.MemberIndex.Get(t, member) != 0 {
		return
	}
	named, nameObject, memberType := ClassOf(known.MemberClass.Get(t, member).Ref()), known.MemberName.Get(t, member).Ref(), known.MemberType.Get(t, member).Ref()
	if named == nil || nameObject == Null || memberType == Null {
		t.Throw(IllegalArgumentException, "nothing to resolve")
	}
	name, descriptor, flags := StringOf(nameObject), t.descriptorOf(memberType), known.MemberFlags.Get(t, member).Int()
	kind := MemberKind(flags)
	if named.IsArray() {
		named = known.Object
	}
	t.Link(named)
	switch {
	case flags&memberIsField != 0:
		t.InitFieldMember(member, t.linkField(nil, named, name, descriptor), kind > classfile.RefGetStatic)
	case handleIntrinsics[name] != NoIntrinsic && isSignaturePolymorphic(named, name):
		m := t.linkPolymorphic(caller, named, name, descriptor).method
		t.InitMethodMember(member, m, named, DispatchOf(m))
	case isSignaturePolymorphic(named, name) || name == classfile.InitializerName:
		t.throwNoSuchMethod(named, name, descriptor)
	default:
		inInterface := kind == classfile.RefInvokeInterface || kind != classfile.RefInvokeVirtual && named.IsInterface()
		m := t.linkMethod(caller, named, name, descriptor, inInterface)
		t.checkStatic(m, kind == classfile.RefInvokeStatic)
		dispatch := DispatchOf(m)
		if kind == classfile.RefInvokeSpecial {
			m, dispatch = t.selectSpecial(caller, named, m), Direct
		}
		t.InitMethodMember(member, m, named, dispatch)
	}
}

// ExpandMember fills in the name and the type of a resolved MemberName.
func (t *Thread) ExpandMember(member Ref) {
	known := &t.VM.Known
	var name, descriptor string
	if known.MemberFlags.Get(t, member).Int()&memberIsField == 0 {
		m := t.VM.MemberTarget(member.Oop())
		name, descriptor = m.Name, m.Descriptor
	} else {
		offset, static := known.MemberIndex.Get(t, member).Int(), classfile.Flags(known.MemberFlags.Get(t, member)).Has(classfile.Static)
		for _, f := range ClassOf(known.MemberClass.Get(t, member).Ref()).Fields {
			if f.Offset == offset && f.IsStatic() == static {
				name, descriptor = f.Name, f.Descriptor
			}
		}
	}
	if known.MemberName.Get(t, member).Ref() == Null {
		known.MemberName.Set(member, t.Intern(name).Value())
	}
	if known.MemberType.Get(t, member).Ref() == Null {
		known.MemberType.Set(member, t.NewString(descriptor).Value())
	}
}

// descriptorOf accepts a Class, a MethodType or a String.
func (t *Thread) descriptorOf(object Ref) string {
	switch class := object.Class(); class {
	case t.VM.Known.Class:
		return ClassOf(object).Descriptor()
	case t.VM.Known.String:
		return StringOf(object)
	default:
		var descriptor strings.Builder
		descriptor.WriteByte('(')
		parameters := class.Field("ptypes").Get(t, object).Ref()
		for i := range parameters.Len() {
			descriptor.WriteString(ClassOf(t.Element(parameters, i)).Descriptor())
		}
		return descriptor.String() + ")" + ClassOf(class.Field("rtype").Get(t, object).Ref()).Descriptor()
	}
}

// IsSignaturePolymorphic reports whether the method takes whatever a call passes.
func (m *Method) IsSignaturePolymorphic() bool {
	return m.IsNative() && isSignaturePolymorphic(m.Class, m.Name)
}

// MemberKind extracts the reference kind from a MemberName's flags.
func MemberKind(flags int32) classfile.RefKind {
	return classfile.RefKind(flags >> memberKindShift & memberKindMask)
}

// MemberExists is a quick test, which spares a failing ResolveMember its exception.
func (t *Thread) MemberExists(member Ref) bool {
	known := &t.VM.Known
	named, name := ClassOf(known.MemberClass.Get(t, member).Ref()), StringOf(known.MemberName.Get(t, member).Ref())
	descriptor := t.descriptorOf(known.MemberType.Get(t, member).Ref())
	return named.LookupMethod(name, descriptor) != nil || named.LookupField(name, descriptor) != nil || isSignaturePolymorphic(named, name)
}
