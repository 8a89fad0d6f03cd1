package meta

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// A Location is a point in a method.
type Location struct {
	Method *Method
	BCI    int
}

// IsReflective reports whether a frame of a method only relays a call.
func (m *Method) IsReflective() bool {
	if !m.Class.Loader.IsBoot() {
		return false
	}
	for c := m.Class; c != nil; c = c.Super {
		if c.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			return true
		}
	}
	return m.Class.Name == "java/lang/reflect/Method" && m.Name == "invoke" || m.LambdaForm
}

func PolymorphicDeclaration(c *Class, name string) *Method {
	if c.Name != "java/lang/invoke/MethodHandle" && c.Name != "java/lang/invoke/VarHandle" {
		return nil
	}
	i := slices.IndexFunc(c.Methods, func(m *Method) bool {
		return m.Name == name && m.IsNative() && m.Flags.Has(classfile.Varargs)
	})
	if i < 0 {
		return nil
	}
	return c.Methods[i]
}

func IsSignaturePolymorphic(c *Class, name string) bool {
	return PolymorphicDeclaration(c, name) != nil
}

// IsSignaturePolymorphic reports whether the method takes whatever a call passes.
func (m *Method) IsSignaturePolymorphic() bool {
	return m.IsNative() && IsSignaturePolymorphic(m.Class, m.Name)
}

// A Method is a declared method, or one signature of a method handle intrinsic.
type Method struct {
	Class            *Class
	Name, Descriptor string
	Flags            classfile.Flags
	Slot             int
	File             *classfile.Method
	Pool             *Pool // which File refers to
	Arena            *layout.Method

	// Kinds and Slots have an entry for each parameter, the receiver included: its
	// KindOf, and the local that holds it (for a long or a double, the second).
	Kinds  []byte
	Slots  []uint16
	Result byte
	// Intrinsic is set for a native method that has to work on the Java stack itself.
	Intrinsic Intrinsic

	// These come from annotations that only the class library may use.
	Hidden, CallerSensitive, ForceInline, DontInline, ChangesCurrentThread, LambdaForm, ReservesStack bool

	// Overridden is set once a loaded class overrides the method.
	Overridden atomic.Bool
	// Decoded is the method's instructions, from when the interpreter first needs them.
	Decoded atomic.Pointer[[]layout.Instruction]

	// Code is the method's compiled code, while it is in use.
	Code atomic.Pointer[code.Method]

	// Body points to the rt.Native of a native method, once it is linked.
	Body unsafe.Pointer

	refMaps atomic.Pointer[bytecode.RefMaps]
}

// An Intrinsic is a method that the execution engines implement.
type Intrinsic uint8

// The intrinsics.
const (
	NoIntrinsic Intrinsic = iota
	InvokeBasic
	LinkToStatic
	LinkToSpecial
	LinkToVirtual
	LinkToInterface
	LinkToNative
	EnterContinuation
	YieldContinuation
	MonitorWait
)

// NotVirtual is the index of a method that is in no dispatch table.
const NotVirtual = -2

// MethodOf returns the runtime's side of a method.
func MethodOf(m *layout.Method) *Method { return (*Method)(m.Peer) }

func (m *Method) IsStatic() bool { return m.Flags.Has(classfile.Static) }

func (m *Method) IsNative() bool { return m.Flags.Has(classfile.Native) }

func (m *Method) IsAbstract() bool { return m.Flags.Has(classfile.Abstract) }

// IsFinal reports whether no class can override the method.
func (m *Method) IsFinal() bool {
	return m.Arena.Index == NotVirtual || (m.Flags | m.Class.Flags).Has(classfile.Final)
}

// String returns the method as linkage errors show it.
func (m *Method) String() string { return classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor) }

// Line returns the source line of an instruction: -1 if unknown, -2 in a native method.
func (m *Method) Line(bci int) int {
	if m.IsNative() {
		return -2
	}
	return m.File.Code.Lines.LineOf(bci)
}

// RefMaps says which slots of the method's frames hold references.
func (m *Method) RefMaps() *bytecode.RefMaps {
	if m.refMaps.Load() == nil {
		m.refMaps.Store(bytecode.References(&m.Pool.File.Pool, m.File))
	}
	return m.refMaps.Load()
}

func (c *Class) declareMethods(declared []*classfile.Method) {
	methods, addresses := make([]Method, len(declared)), make([]layout.Address, len(declared))
	c.Methods = make([]*Method, len(methods))
	for i := range methods {
		m := &methods[i]
		m.Describe(c, declared[i], i)
		if c.Loader.IsPrivileged() {
			m.readAnnotations()
		}
		c.Methods[i], addresses[i] = m, layout.AddressOf(m.Arena)
	}
	c.Klass.Instance().Methods = layout.NewArray(c.Loader.Arena, addresses)
}

func (m *Method) Describe(c *Class, file *classfile.Method, number int) {
	m.Class = c
	m.File = file
	m.Slot = number
	m.Name = file.Name
	m.Descriptor = file.Descriptor
	m.Flags = file.Flags
	m.Hidden = c.Hidden
	m.Pool = c.Pool
	const usualParameters = 4
	m.Kinds, m.Slots = make([]byte, 0, usualParameters), make([]uint16, 0, usualParameters)
	slots := 0
	add := func(descriptor string) {
		slots += classfile.Slots(descriptor)
		m.Kinds, m.Slots = append(m.Kinds, obj.KindOf(descriptor)), append(m.Slots, uint16(slots-1))
	}
	if !m.IsStatic() {
		add("L")
	}
	for parameter := range classfile.ParameterTypes(m.Descriptor) {
		add(parameter)
	}
	m.Result = obj.KindOf(classfile.ReturnType(m.Descriptor))

	m.Arena = layout.NewMethod(c.Loader.Arena, file, c.Klass.Instance().Constants, number, slots)
	m.Arena.Peer, m.Arena.Index, m.Arena.CompiledEntry = unsafe.Pointer(m), NotVirtual, code.Routines().Interpreter
	m.Arena.ArgumentsSize = int32(slots) * layout.WordSize
	m.Arena.LocalsSize = int32(m.Arena.Const.MaxLocals) * layout.WordSize
	if m.IsNative() && c.Loader.IsBoot() {
		m.Intrinsic = stackIntrinsics[c.Name+"."+m.Name]
	}
}

var stackIntrinsics = map[string]Intrinsic{
	"jdk/internal/vm/Continuation.enterSpecial": EnterContinuation,
	"jdk/internal/vm/Continuation.doYield":      YieldContinuation,
	"java/lang/Object.wait0":                    MonitorWait,
}

// InterpretedFrameSize returns the bytes of a frame, but for its lock slots.
func (m *Method) InterpretedFrameSize() int32 {
	const appendix, link = 1, 3 // slots that a call adds
	return m.Arena.LocalsSize + layout.FrameHeaderSize + (int32(m.File.Code.MaxStack)+appendix+link)*layout.WordSize
}

func (m *Method) readAnnotations() {
	for annotation := range m.File.Annotations.Types(&m.Pool.File.Pool) {
		switch annotation {
		case "Ljdk/internal/reflect/CallerSensitive;":
			m.CallerSensitive = true
		case "Ljava/lang/invoke/LambdaForm$Compiled;":
			m.Hidden, m.LambdaForm = true, true
		case "Ljdk/internal/vm/annotation/Hidden;":
			m.Hidden = true
		case "Ljdk/internal/vm/annotation/ForceInline;":
			m.ForceInline = true
		case "Ljdk/internal/vm/annotation/ReservedStackAccess;":
			m.ReservesStack = true
		case "Ljdk/internal/vm/annotation/DontInline;":
			m.DontInline = true
		case "Ljdk/internal/vm/annotation/ChangesCurrentThread;":
			m.ChangesCurrentThread = true
		}
	}
}
