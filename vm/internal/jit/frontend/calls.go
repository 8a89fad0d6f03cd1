package frontend

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

func (p *parser) invoke() {
	call, ok := p.world.Call(p.location())
	if !ok {
		p.exit(code.Unresolved, nil)
	}
	m := call.Method
	p.lastMerge = merge{} // a callee could not undo it, since its phis are in this frame
	if m.IsStatic() {
		p.requireInitialized(m.Class)
	}
	var args []*ir.Node
	if call.Appendix != obj.Null {
		args = append(p.popMany(len(m.Kinds)-1), p.object(call.Appendix))
	} else {
		args = p.popMany(len(m.Kinds))
	}
	if !m.IsStatic() {
		p.nonNull(args[0])
	}
	if p.method.File.Code.Bytes[p.bci] == cf.OpInvokeinterface && call.NeedsReceiverCheck() {
		check := condition{cond: ir.InstanceOf, x: args[0], class: call.Named}
		if seen := p.profile.At(p.bci).Receivers; len(seen) > 0 && seen[0].IsSubtypeOf(call.Named) {
			check.aux = int64(seen[0].Klass.Address())
		}
		p.guard(check, code.Exceptional)
	}
	if result := p.dispatch(m, call.Dispatch, args); m.Result != 'V' {
		p.push(result)
	}
}

// dispatch narrows a call down to one or two methods, if it can.
func (p *parser) dispatch(m *meta.Method, dispatch meta.Dispatch, args []*ir.Node) *ir.Node {
	if dispatch == meta.Static || dispatch == meta.Direct {
		return p.callDirectly(m, args)
	}
	receiver := args[0]
	if target := p.onlyTarget(m, p.typeOf(receiver)); target != nil {
		return p.callDirectly(target, args)
	}
	site := p.profile.At(p.bci)
	targets := make([]*meta.Method, len(site.Receivers))
	for i, class := range site.Receivers {
		if class.IsSubtypeOf(m.Class) {
			targets[i] = p.world.Select(class, m)
		}
	}
	if site.Many || len(targets) == 0 || slices.Contains(targets, nil) {
		p.record(compilation.Decision{Callee: m, Reason: "virtual call", Required: true})
		return p.call(m, dispatch, args)
	}
	is := func(class *meta.Class) condition {
		return condition{cond: ir.Equal, x: p.classOf(receiver), y: p.klass(class), class: class}
	}
	var outcomes []edge
	finish := func(call func() *ir.Node) {
		p.alive(func() { outcomes = append(outcomes, p.leaveAll(frame{slots: []*ir.Node{call()}})...) })
	}
	for i, class := range site.Receivers {
		if i == len(targets)-1 && !p.Cautious {
			finish(func() *ir.Node {
				p.guard(is(class), code.Unreached)
				return p.callDirectly(targets[i], args)
			})
			return p.resume(outcomes)
		}
		yes, no := p.fork(is(class), 1/float64(len(targets)-i)-0.01)
		p.join([]edge{yes}, nil)
		finish(func() *ir.Node { return p.callDirectly(targets[i], args) })
		p.join([]edge{no}, nil)
	}
	finish(func() *ir.Node { return p.call(m, dispatch, args) })
	return p.resume(outcomes)
}

// resume goes on after a call that ends in any number of places, each with at most a result in its frame.
func (p *parser) resume(outcomes []edge) *ir.Node {
	if len(outcomes) == 0 {
		p.block = nil
		panic(dead{})
	}
	if f := p.join(outcomes, nil); len(f.slots) > 0 {
		return f.slots[0]
	}
	return nil
}

// onlyTarget returns the one method that a call can reach on a receiver, or nil.
func (p *parser) onlyTarget(m *meta.Method, receiver ir.Type) *meta.Method {
	target := m
	if receiver.Class != nil && receiver.Class.IsSubtypeOf(m.Class) && (receiver.Exact || !m.Class.IsInterface()) {
		if target = p.world.Select(receiver.Class, m); target != nil && (receiver.Exact || target.IsFinal()) {
			return target
		}
	}
	if target == nil || target.Class.IsInterface() || target.IsAbstract() || p.world.Overridden(target) {
		return nil
	}
	if !slices.Contains(p.result.Final, target) {
		p.result.Final = append(p.result.Final, target)
	}
	return target
}

func (p *parser) callDirectly(m *meta.Method, args []*ir.Node) *ir.Node {
	if m.Intrinsic != meta.NoIntrinsic && m.Intrinsic <= meta.LinkToInterface {
		return p.callThroughHandle(m, args)
	}
	if result, ok := p.replace(m, args); ok {
		p.record(compilation.Decision{Callee: m, Inline: true, Reason: "(intrinsic)", Required: true})
		return result
	}
	if p.record(p.propose(m, args)).Inline {
		return p.inline(m, args)
	}
	return p.call(m, meta.Direct, args)
}

// call makes a real call. Without a method, the last argument is its address.
func (p *parser) call(m *meta.Method, dispatch meta.Dispatch, args []*ir.Node) *ir.Node {
	n := p.callNode(m.Result, args)
	n.Method, n.Dispatch = m, dispatch
	if m.Result == 'V' {
		return nil
	}
	return p.typed(n, m.Class, cf.ReturnType(m.Descriptor))
}

func (p *parser) callNode(result byte, args []*ir.Node) *ir.Node {
	n := p.graph.NewNode(ir.Call, kindOf(result), args...)
	n.State = p.capture(len(p.slots))
	p.clobber()
	if p.append(n); p.mayCatch() {
		p.catchFrom(n)
	}
	return n
}

func (p *parser) inline(m *meta.Method, args []*ir.Node) *ir.Node {
	callee := p.newParser(m, 0)
	callee.parent, callee.caller, callee.depth, callee.level = p, p.capture(len(p.slots)), p.depth+1, p.level
	if !m.ForceInline && !m.Hidden {
		callee.level++
	}
	if !m.IsStatic() {
		p.learn(args[0], ir.Fact{Type: declaredType(m.Class)})
	}
	callee.parse(args)
	return p.resume(callee.returns)
}

// callThroughHandle follows invokeBasic and the linkTo methods, at compile time if their target is constant.
func (p *parser) callThroughHandle(m *meta.Method, args []*ir.Node) *ir.Node {
	member := args[len(args)-1]
	if m.Intrinsic == meta.InvokeBasic {
		// A handle's form may be replaced, but only by one that does the same.
		member = p.loadConstantly(p.loadConstantly(p.nonNull(args[0]), p.known.HandleForm), p.known.FormEntry)
	} else if m.Intrinsic != meta.LinkToStatic {
		p.nonNull(args[0])
	}
	virtual := m.Intrinsic == meta.LinkToVirtual || m.Intrinsic == meta.LinkToInterface
	if virtual && member.Op != ir.Object {
		return p.call(m, meta.Direct, args)
	}
	if m.Intrinsic != meta.InvokeBasic {
		args = args[:len(args)-1]
	}
	address := p.loadConstantly(member, p.known.MemberIndex)
	if address.Op != ir.Const {
		p.record(compilation.Decision{Callee: m, Reason: "receiver not constant", Required: true})
		if n := p.callNode(m.Result, append(slices.Clip(args), address)); m.Result != 'V' {
			return n
		}
		return nil
	}
	target, dispatch := meta.MethodOf(layout.Address(address.Aux).Method()).Latest(), meta.Direct
	if virtual {
		dispatch = meta.DispatchOf(target)
	}
	return p.dispatch(target, dispatch, args)
}

// loadConstantly reads a field now, if the object is constant and the field is set.
func (p *parser) loadConstantly(object *ir.Node, f *meta.Field) *ir.Node {
	if object.Op == ir.Object {
		if value := p.world.Read(handleOf(object), f.Offset, f.Kind()); value != 0 {
			return p.value(value, f.Kind())
		}
	}
	return p.load(declaredPlace(object, f))
}
