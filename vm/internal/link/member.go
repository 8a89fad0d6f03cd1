package link

import (
	"strings"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// HandleIntrinsic returns invokeBasic or a linkTo method with one shape of arguments, or nil.
func HandleIntrinsic(c *meta.Class, name, descriptor string) *meta.Method {
	if declared := meta.PolymorphicDeclaration(c, name); declared != nil && handleIntrinsics[name] != meta.NoIntrinsic &&
		classfile.IsMethodDescriptor(descriptor) {
		return intrinsic(declared, descriptor)
	}
	return nil
}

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

var handleIntrinsics = map[string]meta.Intrinsic{
	"invokeBasic": meta.InvokeBasic, "linkToStatic": meta.LinkToStatic, "linkToSpecial": meta.LinkToSpecial,
	"linkToVirtual": meta.LinkToVirtual, "linkToInterface": meta.LinkToInterface, "linkToNative": meta.LinkToNative,
}

func linkPolymorphic(t *rt.Thread, from, named *meta.Class, name, descriptor string) meta.Resolution {
	declared := meta.PolymorphicDeclaration(named, name)
	if from != nil && !canAccess(t, from, named, named, declared.Flags) {
		t.Throw(rt.IllegalAccessError, "class %s tried to access method '%s'", from, declared)
	}
	if handleIntrinsics[name] != meta.NoIntrinsic {
		return meta.Resolution{Method: intrinsic(declared, descriptor)}
	}
	t.RequireJava()
	return linkAdapter(t, from, "linkMethod", meta.ClassType+"I"+meta.ClassType+meta.StringType+meta.ObjectType,
		from.Mirror().Value(), obj.Int(int32(classfile.RefInvokeVirtual)), named.Mirror().Value(),
		t.Intern(name).Value(), methodType(t, from, descriptor).Value())
}

// intrinsics are the signature-polymorphic methods, by name and descriptor.
var intrinsics sync.Map

// intrinsic returns a signature-polymorphic method with one shape of arguments.
func intrinsic(declared *meta.Method, descriptor string) *meta.Method {
	erase := func(descriptor string) string {
		if classfile.IsReference(descriptor) {
			return meta.ObjectType
		}
		return descriptor
	}
	shape := "("
	for parameter := range classfile.ParameterTypes(descriptor) {
		shape += erase(parameter)
	}
	shape += ")" + erase(classfile.ReturnType(descriptor))
	known, ok := intrinsics.Load(declared.Name + shape)
	if !ok {
		file, m := *declared.File, &meta.Method{}
		file.Descriptor, file.Flags = shape, file.Flags&^classfile.Varargs
		m.Describe(declared.Class, &file, declared.Slot)
		m.Intrinsic, m.Hidden = handleIntrinsics[m.Name], true
		known, _ = intrinsics.LoadOrStore(m.Name+shape, m)
	}
	return known.(*meta.Method)
}

// MemberTarget returns the method of a resolved MemberName.
func MemberTarget(vm *rt.VM, member layout.Oop) *meta.Method {
	return meta.MethodOf(member.Field(vm.Known.MemberIndex.Offset).Pointer().Method())
}

// HandleTarget returns the method that invokeBasic runs for a method handle.
func HandleTarget(vm *rt.VM, handle layout.Oop) *meta.Method {
	return MemberTarget(vm, handle.Ref(vm.Known.HandleForm.Offset).Ref(vm.Known.FormEntry.Offset))
}

func setMember(t *rt.Thread, member obj.Ref, holder *meta.Class, flags int32, kind classfile.RefKind, index int64) {
	known := &t.VM.Known
	known.MemberClass.Set(member, holder.Mirror().Value())
	known.MemberFlags.Set(member, obj.Int(flags|int32(kind)<<memberKindShift))
	known.MemberIndex.Set(member, obj.Long(index))
}

// InitFieldMember makes a MemberName stand for a field.
func InitFieldMember(t *rt.Thread, member obj.Ref, f *meta.Field, setter bool) {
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
	setMember(t, member, f.Class, flags, kind, int64(f.Offset))
}

// InitMethodMember makes a MemberName stand for a method that was found through a class.
func InitMethodMember(t *rt.Thread, member obj.Ref, m *meta.Method, named *meta.Class, dispatch meta.Dispatch) {
	flags, kind, holder := int32(m.Flags)|memberIsMethod, classfile.RefInvokeSpecial, m.Class
	switch {
	case m.Name == classfile.ConstructorName:
		flags ^= memberIsMethod | memberIsConstructor
	case dispatch == meta.Static:
		kind = classfile.RefInvokeStatic
	case dispatch == meta.ByVtable:
		kind = classfile.RefInvokeVirtual
	case dispatch == meta.ByItable && named.IsInterface():
		kind = classfile.RefInvokeInterface
	case dispatch == meta.ByItable:
		kind, holder = classfile.RefInvokeVirtual, named
	}
	if m.CallerSensitive {
		flags |= memberCallerSensitive
	}
	if m.Hidden {
		flags |= memberHidden
	}
	setMember(t, member, holder, flags, kind, int64(layout.AddressOf(m.Arena)))
}

// ResolveMember links a MemberName that has a class, a name and a type. Without a caller, access is not checked.
func ResolveMember(t *rt.Thread, member obj.Ref, caller *meta.Class) {
	known := &t.VM.Known
	if known.MemberIndex.Get(t, member) != 0 {
		return
	}
	named := meta.ClassOf(known.MemberClass.Get(t, member).Ref())
	nameObject := known.MemberName.Get(t, member).Ref()
	memberType := known.MemberType.Get(t, member).Ref()
	if named == nil || nameObject == obj.Null || memberType == obj.Null {
		t.Throw(rt.IllegalArgumentException, "nothing to resolve")
	}
	name, descriptor, flags := obj.StringOf(nameObject), DescriptorOf(t, memberType), known.MemberFlags.Get(t, member).Int()
	kind := MemberKind(flags)
	if named.IsArray() {
		named = known.Object
	}
	t.Link(named)
	switch {
	case flags&memberIsField != 0:
		InitFieldMember(t, member, linkField(t, nil, named, name, descriptor), kind > classfile.RefGetStatic)
	case handleIntrinsics[name] != meta.NoIntrinsic && meta.IsSignaturePolymorphic(named, name):
		m := linkPolymorphic(t, caller, named, name, descriptor).Method
		InitMethodMember(t, member, m, named, meta.DispatchOf(m))
	case meta.IsSignaturePolymorphic(named, name) || name == classfile.InitializerName:
		t.ThrowNoSuchMethod(named, name, descriptor)
	default:
		inInterface := kind == classfile.RefInvokeInterface || kind != classfile.RefInvokeVirtual && named.IsInterface()
		m := linkMethod(t, caller, named, name, descriptor, inInterface)
		checkStatic(t, m, kind == classfile.RefInvokeStatic)
		dispatch := meta.DispatchOf(m)
		if kind == classfile.RefInvokeSpecial {
			m, dispatch = selectSpecial(t, caller, named, m), meta.Direct
		}
		InitMethodMember(t, member, m, named, dispatch)
	}
}

// ExpandMember fills in the name and the type of a resolved MemberName.
func ExpandMember(t *rt.Thread, member obj.Ref) {
	known := &t.VM.Known
	var name, descriptor string
	if known.MemberFlags.Get(t, member).Int()&memberIsField == 0 {
		m := MemberTarget(t.VM, member.Oop())
		name, descriptor = m.Name, m.Descriptor
	} else {
		offset := known.MemberIndex.Get(t, member).Int()
		static := classfile.Flags(known.MemberFlags.Get(t, member)).Has(classfile.Static)
		for _, f := range meta.ClassOf(known.MemberClass.Get(t, member).Ref()).Fields {
			if f.Offset == offset && f.IsStatic() == static {
				name, descriptor = f.Name, f.Descriptor
			}
		}
	}
	if known.MemberName.Get(t, member).Ref() == obj.Null {
		known.MemberName.Set(member, t.Intern(name).Value())
	}
	if known.MemberType.Get(t, member).Ref() == obj.Null {
		known.MemberType.Set(member, t.NewString(descriptor).Value())
	}
}

// DescriptorOf accepts a Class, a MethodType or a String.
func DescriptorOf(t *rt.Thread, object obj.Ref) string {
	switch class := meta.TypeOf(object); class {
	case t.VM.Known.Class:
		return meta.ClassOf(object).Descriptor()
	case t.VM.Known.String:
		return obj.StringOf(object)
	default:
		var descriptor strings.Builder
		descriptor.WriteByte('(')
		parameters := class.Field("ptypes").Get(t, object).Ref()
		for i := range parameters.Len() {
			descriptor.WriteString(meta.ClassOf(t.Element(parameters, i)).Descriptor())
		}
		return descriptor.String() + ")" + meta.ClassOf(class.Field("rtype").Get(t, object).Ref()).Descriptor()
	}
}

// MemberKind extracts the reference kind from a MemberName's flags.
func MemberKind(flags int32) classfile.RefKind {
	return classfile.RefKind(flags >> memberKindShift & memberKindMask)
}

// MemberExists is a quick test, which spares a failing ResolveMember its exception.
func MemberExists(t *rt.Thread, member obj.Ref) bool {
	known := &t.VM.Known
	named, name := meta.ClassOf(known.MemberClass.Get(t, member).Ref()), obj.StringOf(known.MemberName.Get(t, member).Ref())
	descriptor := DescriptorOf(t, known.MemberType.Get(t, member).Ref())
	return named.LookupMethod(name, descriptor) != nil || named.LookupField(name, descriptor) != nil ||
		meta.IsSignaturePolymorphic(named, name)
}
