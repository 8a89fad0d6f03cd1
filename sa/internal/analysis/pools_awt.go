package analysis

import (
	"slices"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

const (
	awtThreadClass = "java.awt.EventDispatchThread"
	// awtInvocationLock is what a caller of EventQueue.invokeAndWait waits on.
	awtInvocationLock = "java.awt.EventQueue$1AWTInvocationLock"
)

// awtCrew is for the event thread of AWT and Swing. A modal dialog runs a loop within an event, so the innermost counts.
func (o *observer) awtCrew(t thread) *look.Crew {
	frames := o.frames(t)
	loop := slices.IndexFunc(frames, func(f runtime.Frame) bool { return f.Class == awtThreadClass })
	if loop < 0 {
		return nil
	}
	return o.soloCrew(look.EventLoop, "the event thread", t, look.In(frames[:loop], "java.awt.EventQueue", "dispatchEvent"))
}

// awtThread returns nil unless there is just one.
func (o *observer) awtThread() (only thread) {
	for _, t := range o.platformThreads() {
		if o.objectAt(t.Object).Is(awtThreadClass) {
			if only != nil {
				return nil
			}
			only = t
		}
	}
	return only
}
