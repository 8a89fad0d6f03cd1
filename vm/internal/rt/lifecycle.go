package rt

import (
	"sync"
	"time"

	"example.com/jvmsa/vm/internal/obj"
)

// lifecycle knows when the VM started and when it may end.
type lifecycle struct {
	start                  time.Time
	systemGroup, mainGroup obj.Ref

	mu         sync.Mutex
	changed    sync.Cond
	nonDaemons int
}

func (l *lifecycle) init() { l.start, l.changed.L = time.Now(), &l.mu }

func (l *lifecycle) count(t *Thread, step int) {
	if !t.Hidden {
		t.VM.ThreadCounts.change(int64(step))
	}
	if !t.daemon {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.nonDaemons += step
		l.changed.Broadcast()
	}
}

func (l *lifecycle) started(t *Thread) { l.count(t, 1) }

func (l *lifecycle) ended(t *Thread) { l.count(t, -1) }

// Uptime returns the time since the VM was made.
func (vm *VM) Uptime() time.Duration { return time.Since(vm.lifecycle.start) }

// Started returns when the VM was made.
func (vm *VM) Started() time.Time { return vm.lifecycle.start }

// Destroy is DestroyJavaVM: it ends the thread, waits for all others but daemons, and runs the shutdown hooks.
func (t *Thread) Destroy() {
	life := &t.VM.lifecycle
	t.terminate()
	t.Try(func() { t.constructObject("DestroyJavaVM", life.mainGroup) }) // the old object will do if memory is short
	life.ended(t)
	t.Block(func() {
		life.mu.Lock()
		defer life.mu.Unlock()
		for life.nonDaemons > 0 {
			life.changed.Wait()
		}
	})
	t.Try(func() { t.CallStatic("java/lang/Shutdown", "shutdown", "()V") }) // hooks report their own failures
}

// Halt ends the process.
func (t *Thread) Halt(status int) {
	if t.VM.Compiler != nil {
		t.VM.Compiler.Stop()
	}
	t.VM.observer.Halting()
	t.StopOthers() // or daemons would go on calling libraries whose destructors have run
	t.VM.C.Exit(status)
}
