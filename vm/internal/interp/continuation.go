package interp

import (
	"example.com/jvmsa/vm/internal/stack"
	"example.com/jvmsa/vm/internal/vthread"
)

// switchStacks runs the natives that freeze or thaw a continuation. After freezing,
// the top frame is that of enterSpecial, and it returns.
func (e *engine) switchStacks(op uint8) {
	fp := e.Java.Anchor.SP
	args := e.ArgsAt(e.method(), stack.LocalAddress(fp, 0))
	switch op {
	case opEnterContinuation:
		if args.Bool(1) {
			vthread.Thaw(e.Thread)
			return
		}
		vthread.BeginContinuation(e.Thread)
		enter := e.method().Class.DeclaredMethod("enter", "(Ljdk/internal/vm/Continuation;Z)V")
		e.invoke(enter, e.pushArguments(enter, []uint64{uint64(args.Ref(0).Oop()), 0}))
	case opYield:
		fp.Frame().IP += step // where it goes on when it is thawed
		if pin := vthread.Yield(e.Thread); pin != vthread.NotPinned {
			e.leaveFrame(uint64(pin), 1)
		} else {
			e.frame().IP += step
		}
	case opWait:
		vthread.WaitOrUnmount(e.Thread, args.Ref(0), args.Long(1))
		e.frame().IP += step
	}
}
