package interp

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/stack"
)

// deoptimize replaces the top frame, a compiled one, by an interpreted frame for
// each of its scopes. Nothing may collect meanwhile.
func (e *engine) deoptimize() {
	frame := e.Java.Anchor
	compiled := code.Find(frame.PC)
	var (
		scopes = make([]code.Scope, 0, 8)
		values = make([]uint64, 0, 64) // the new frames will overwrite the old
	)
	for scope := range compiled.Scopes(compiled.SiteAt(frame.PC)) {
		scopes = append(scopes, scope)
	}
	slices.Reverse(scopes)
	var made map[int32]layout.Oop
	for _, scope := range scopes {
		for i := range int(scope.Locals + scope.Stack + scope.Locks) {
			value := scope.Value(i, frame.SP)
			if object, fields := scope.Virtual(i); object != nil {
				if made == nil {
					made = map[int32]layout.Oop{}
				}
				if made[object.Identity] == 0 {
					made[object.Identity] = e.materialize(scope, address(object.Klass).Klass(), fields)
				}
				value = uint64(made[object.Identity])
			}
			values = append(values, value)
		}
	}
	next := func() (value uint64) {
		value, values = values[0], values[1:]
		return value
	}
	e.Java.Anchor = stack.Sender(frame)
	for _, scope := range scopes {
		m := stack.ScopeMethod(scope)
		e.pushFrame(m, e.StackTop(), Instructions(m))
		if scope.BCI >= 0 {
			e.frame().IP = layout.AddressOf(instructionAt(m, int(scope.BCI)))
		}
		fp := e.Java.Anchor.SP
		for i := range int(scope.Locals) {
			*stack.LocalAddress(fp, i).U64() = next()
		}
		for range scope.Stack {
			e.frame().SPOffset -= layout.WordSize
			*e.operand(0).U64() = next()
		}
		for i, slots := 0, stack.LockSlots(fp); i < int(scope.Locks); i++ {
			slots[len(slots)-1-i] = layout.Oop(next())
		}
	}
	if !compiled.Retired.Load() {
		stack.ScopeMethod(scopes[0]).Arena.Countdown = 0 // so that a loop goes back to compiled code at once
	}
}

// materialize makes an object that the top frame did without.
func (e *engine) materialize(scope code.Scope, k *layout.Klass, fields []layout.VirtualField) layout.Oop {
	o, overdrawn := e.VM.Heap.AllocateAnyway(&e.Java.Thread, k.InstanceSize())
	o.Format(k.Address())
	e.overdrawn = e.overdrawn || overdrawn
	for _, field := range fields {
		if bits := scope.Read(field.Location, e.Java.Anchor.SP); field.Kind == 'L' {
			heap.Store(o.Field(field.Offset), layout.Oop(bits))
		} else {
			obj.StoreValue(o.Field(field.Offset), byte(field.Kind), obj.Value(bits))
		}
	}
	return o
}

// unwindCompiled drops the top frame, unless the interpreter has a handler to run or a lock to release in it.
func (e *engine) unwindCompiled() {
	frame := e.Java.Anchor
	compiled := code.Find(frame.PC)
	for scope := range compiled.Scopes(compiled.SiteAt(frame.PC)) {
		if scope.Locks > 0 || mayCatch(stack.ScopeMethod(scope), int(scope.BCI), e.Java.Exception) {
			e.deoptimize()
			return
		}
	}
	e.Java.Anchor = stack.Sender(frame)
}

func mayCatch(m *meta.Method, bci int, exception layout.Oop) bool {
	for _, handler := range m.File.Code.Handlers {
		if handler.Covers(bci) {
			if caught := m.Pool.ResolvedClass(handler.CatchType); caught == nil || exception.Klass().IsSubtypeOf(caught.Klass) {
				return true
			}
		}
	}
	return false
}
