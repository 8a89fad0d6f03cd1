package frontend

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/profile"
)

// A handler that the profile has seen in use is compiled, with edges from the calls and the throws that it covers.
// Any other exception is left to the runtime, which gives the frame to the interpreter if that has a handler to run.

const (
	fewestCatches   = 8
	catchLikelihood = 0.1
)

func handlersInUse(m *meta.Method, sites profile.Method) (used []cf.Handler) {
	for _, handler := range m.File.Code.Handlers {
		if sites.At(int(handler.Target)).Taken >= fewestCatches {
			used = append(used, handler)
		}
	}
	return used
}

// mayCatch reports whether a compiled handler covers the current instruction, here or in a caller that it can be left for.
func (p *parser) mayCatch() bool { return len(p.shape.handlersAt(p.bci)) > 0 || p.callerMayCatch() }

func (p *parser) callerMayCatch() bool {
	return p.parent != nil && (len(p.locks) == 0 || len(p.locks) == 1 && p.isSynchronized()) && p.parent.mayCatch()
}

// catchFrom follows a call. To throw an exception into the code, the runtime returns with it in the thread.
func (p *parser) catchFrom(call *ir.Node) {
	call.Proofs |= ir.Catches
	at := fieldPlace(p.thread(), int32(code.CaughtOffset), ir.Root)
	exception := p.access(ir.OrderedLoad, at)
	thrown, returned := p.fork(comparison(ir.NotEqual, exception, p.null()), catchLikelihood)
	p.join([]edge{thrown}, nil)
	p.access(ir.Store, at, p.null())
	p.alive(func() { p.throw(exception) })
	p.join([]edge{returned}, nil)
}

// throw ends the path. It leaves the frame as it was, since a call goes on from there too.
func (p *parser) throw(exception *ir.Node) {
	whole, before, state := p.frame, p.before, p.state
	defer func() { p.frame, p.before, p.state = whole, before, state }()
	p.slots = append(p.graph.Values(p.shape.slots), p.slots[:p.shape.locals]...)
	p.begin(p.bci)
	for _, handler := range p.method.File.Code.Handlers {
		if p.block != nil && handler.Covers(p.bci) && p.mayCatch() {
			p.tryHandler(handler, exception)
		}
	}
	switch {
	case p.block == nil:
	case p.callerMayCatch():
		if len(p.locks) > 0 {
			p.unlock(p.locks[0])
		}
		p.parent.throw(exception)
	default:
		p.exit(code.Throw, nil, exception)
	}
}

// tryHandler goes on where the handler does not apply, if there is such a path.
func (p *parser) tryHandler(handler cf.Handler, exception *ir.Node) {
	const likely = 0.9
	matches := condition{cond: ir.InstanceOf, x: exception, class: p.known.Object}
	if handler.CatchType != 0 {
		if matches.class = p.world.Class(p.method.Class, handler.CatchType); matches.class == nil {
			p.exit(code.Throw, nil, exception)
		}
	}
	switch holds, known := p.decide(matches); {
	case !known:
		yes, no := p.fork(matches, likely)
		p.join([]edge{yes}, nil)
		p.alive(func() { p.enterHandler(handler, exception) })
		p.join([]edge{no}, nil)
	case holds:
		p.enterHandler(handler, exception)
	}
}

func (p *parser) enterHandler(handler cf.Handler, exception *ir.Node) {
	if !slices.Contains(p.shape.handlersAt(p.bci), handler) {
		p.exit(code.Throw, nil, exception)
	}
	p.push(exception)
	p.send(p.leave(frame{}), int(handler.Target))
	p.pop()
}
