package sa

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

func (l *locator) allThreads() []runtime.Thread {
	java, err := l.vm.JavaThreads()
	l.gap("some threads", err)
	others, _ := l.vm.NonJavaThreads() // their addresses are then mere memory
	return slices.Concat(java, others)
}

func (l *locator) inThread(addr Address) *Place {
	for _, thread := range l.threads() {
		base, java := thread.Common(), thread.Java()
		vmType, _ := l.db.Type(base.Type) // one that is not exported has only its first byte
		if base.Address <= addr && addr < base.Address.Plus(max(vmType.Size, 1)) {
			return &Place{
				Kind: InThread, Start: base.Address, Name: base.Name, Type: base.Type, Thread: refTo(java),
				Summary: fmt.Sprintf("%s of %q", offsetFrom(base.Type, base.Address, addr), base.Name),
			}
		}
		if stack := l.stackOf(thread); stack.Contains(addr) {
			place := &Place{
				Kind: InStack, Start: stack.Start, Name: base.Name, Thread: refTo(java),
				Summary: fmt.Sprintf("in the stack of %q", base.Name),
			}
			if java != nil && l.thorough {
				place.Frames = framesAt(l.framesOf(java, &Thread{Name: java.Name, ID: java.ID}), addr)
			}
			return place
		}
	}
	return nil
}

func (l *locator) stackOf(thread runtime.Thread) debugger.Range {
	if java := thread.Java(); java != nil {
		return java.Stack
	}
	if cpu := thread.Common().OS.CPU(); cpu != nil {
		mapping, _ := debugger.MappingAt(l.mappings, cpu.SP())
		return mapping.Range
	}
	return debugger.Range{}
}

// framesAt returns the calls of the machine frame that holds a stack address. Where the
// outermost one ends is not known, so only its first word counts.
func framesAt(frames []Frame, addr Address) []Frame {
	end := slices.IndexFunc(frames, func(f Frame) bool { return f.SP > addr })
	if end < 0 && len(frames) > 0 && frames[len(frames)-1].SP == addr {
		end = len(frames)
	}
	if end <= 0 {
		return nil
	}
	return frames[slices.IndexFunc(frames, func(f Frame) bool { return f.SP == frames[end-1].SP }):end]
}
