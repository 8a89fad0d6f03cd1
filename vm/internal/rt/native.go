package rt

import (
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// Bind sets the body of a native method. With nil, it is looked up again.
func Bind(m *meta.Method, body Native) {
	var bound unsafe.Pointer
	if body != nil {
		bound = unsafe.Pointer(&body)
	}
	if atomic.SwapPointer(&m.Body, bound) != nil { // compiled code may be calling the old one directly
		m.Arena.CompiledEntry = code.Routines().Interpreter
	}
}

// NativeBody returns the body of a native method, linking it on first use.
func (t *Thread) NativeBody(m *meta.Method) Native {
	if body := (*Native)(atomic.LoadPointer(&m.Body)); body != nil {
		return *body
	}
	if m.IsSignaturePolymorphic() && m.Intrinsic != meta.LinkToNative {
		t.Throw(UnsupportedOperationException, "%s.%s cannot be called through reflection", m.Class, m.Name)
	}
	body := t.VM.goNative(m)
	if body == nil {
		body = t.VM.C.Link(t, m)
	}
	Bind(m, body)
	return body
}

func (vm *VM) goNative(m *meta.Method) Native {
	if !m.Class.Loader.IsPrivileged() {
		return nil
	}
	name := m.Class.Name + "." + vm.NativeName(m)
	if body := vm.Natives[name+m.Descriptor]; body != nil {
		return body
	}
	return vm.Natives[name]
}

// A NativeTable holds native methods by "class.name" or "class.name(descriptor)".
type NativeTable map[string]Native

// Add takes the natives of a class by "name" or "name(descriptor)".
func (all NativeTable) Add(className string, natives NativeTable) {
	all[className+".registerNatives"] = Returning(obj.Void)
	for name, body := range natives {
		all[className+"."+name] = body
	}
}

// Returning makes a native method whose result is always the same.
func Returning(v obj.Value) Native { return func(*Thread, Args) obj.Value { return v } }

// NativeName returns the name by which a native method is linked. If an agent has renamed the
// method and put a wrapper in its place, that is the wrapper's.
func (vm *VM) NativeName(m *meta.Method) string {
	name := m.Name
	for _, prefix := range slices.Backward(vm.Agents.NativePrefixes()) {
		name = strings.TrimPrefix(name, prefix)
	}
	if wrapper := m.Class.DeclaredMethod(name, m.Descriptor); wrapper != nil && !wrapper.IsNative() {
		return name
	}
	return m.Name
}
