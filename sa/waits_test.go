package sa

import (
	"testing"

	"example.com/jvmsa/sa/runtime"
)

// A real thread is in that state for too short a time to be caught at will.
func TestAThreadThatHasJustGotAMonitorIsNotHeldUp(t *testing.T) {
	thread, other := &runtime.JavaThread{}, &runtime.JavaThread{}
	for owner, want := range map[*runtime.JavaThread]bool{thread: false, other: true} {
		edge := runtime.Edge{Thread: thread, Wait: runtime.Wait{Lock: runtime.Lock{State: runtime.Entering}, Owner: owner}}
		if got := isHeldUp(edge); got != want {
			t.Errorf("with itself as the owner %v, held up is %v", owner == thread, got)
		}
	}
}
