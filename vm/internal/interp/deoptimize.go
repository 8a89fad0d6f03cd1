package interp

import (
	"slices"

	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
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
	reader := frameReader{engine: e, sp: frame.SP}
	for _, scope := range scopes {
		for i := range scope.Locals + scope.Stack + scope.Locks {
			location := scope.Location(int(i))
			values = append(values, reader.value(scope, location))
			if object, _ := scope.Virtual(location); object != nil && i >= scope.Locals+scope.Stack {
				e.TryLock(layout.Oop(values[len(values)-1])) // no other thread has seen it
			}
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

// A frameReader reads the values of a compiled frame, and makes the objects that it did without.
type frameReader struct {
	*engine
	sp   address
	made map[int32]layout.Oop
}

func (r *frameReader) value(scope code.Scope, location int32) uint64 {
	object, fields := scope.Virtual(location)
	if object == nil {
		return scope.Read(location, r.sp)
	}
	if r.made == nil {
		r.made = map[int32]layout.Oop{}
	}
	if r.made[object.Identity] == 0 {
		r.made[object.Identity] = r.materialize(scope, address(object.Klass).Klass(), fields)
	}
	return uint64(r.made[object.Identity])
}

func (r *frameReader) materialize(scope code.Scope, k *layout.Klass, fields []layout.VirtualField) layout.Oop {
	if isBox := len(fields) == 2 && fields[1].Offset <= 0; isBox {
		value, cache := int64(r.value(scope, fields[0].Location)), layout.Oop(r.value(scope, fields[1].Location))
		if fields[0].Kind != 'J' {
			value = int64(int32(value))
		}
		if index := value - int64(fields[1].Offset); uint64(index) < uint64(cache.Length()) {
			return cache.Slot(int(index)).Reference()
		}
		fields = fields[:1]
	}
	size := k.InstanceSize()
	if k.LayoutHelper < 0 {
		size = k.ArraySize(int(r.value(scope, fields[0].Location)))
	}
	o, overdrawn := r.VM.Heap.AllocateAnyway(&r.Java.Thread, size)
	o.Format(k.Address())
	r.overdrawn = r.overdrawn || overdrawn
	for _, field := range fields {
		if bits := r.value(scope, field.Location); field.Kind == 'L' {
			heap.Store(o.Field(field.Offset), layout.Oop(bits))
		} else {
			obj.StoreValue(o.Field(field.Offset), byte(field.Kind), obj.Value(bits))
		}
	}
	return o
}
