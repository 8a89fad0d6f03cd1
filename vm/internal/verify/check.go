package verify

import (
	"example.com/jvmsa/vm/internal/bytecode"
	cf "example.com/jvmsa/vm/internal/classfile"
)

// checkTypes makes one pass, and checks each jump against the stack map.
func (v *verifier) checkTypes() {
	entry := v.entryFrame()
	declared := v.readStackMap(entry)
	v.copyFrom(entry)
	flowsTo := func(target int, f *frame) {
		switch want := declared[target]; {
		case want == nil:
			v.fail("Expecting a stackmap frame at branch target %d", target)
		case !v.conforms(f, want):
			v.fail("Inconsistent stackmap frames at branch target %d", target)
		}
	}
	reachable := true
	for bci := 0; bci < len(v.code); bci += cf.InstructionLength(v.code, bci) {
		v.bci = bci
		switch want := declared[bci]; {
		case want == nil && !reachable:
			v.fail("Expecting a stack map frame")
		case want != nil && reachable && !v.conforms(&v.frame, want):
			v.fail("Instruction type does not match stack map")
		case want != nil:
			v.copyFrom(want)
		}
		v.step(flowsTo)
		reachable = cf.Opcode(v.code[bci]).FallsThrough()
	}
	if reachable {
		v.fail("Control flow falls through code end")
	}
}

// step executes an instruction, and reports the frames that its handlers and
// its jump targets get.
func (v *verifier) step(flowsTo func(target int, f *frame)) {
	constructing := v.constructing
	throw := func() {
		for _, h := range v.method.Code.Handlers {
			if h.Covers(v.bci) {
				flowsTo(int(h.Target), v.handlerFrame(h, constructing))
			}
		}
	}
	throw()
	v.execute()
	// A constructor that throws leaves an object that is neither new nor ready.
	if v.code[v.bci] == cf.OpInvokespecial {
		if _, name, _ := v.pool.Ref(bytecode.PoolIndex(v.code, v.bci)); name == cf.ConstructorName {
			throw()
		}
	}
	for target := range cf.Targets(v.code, v.bci) {
		flowsTo(target, &v.frame)
	}
}

func (v *verifier) conforms(f, want *frame) bool {
	if len(f.stack) != len(want.stack) || f.constructing && !want.constructing {
		return false
	}
	for i, t := range want.locals {
		if !v.assignable(f.local(i), t) {
			return false
		}
	}
	for i, t := range want.stack {
		if !v.assignable(f.stack[i], t) {
			return false
		}
	}
	return true
}
