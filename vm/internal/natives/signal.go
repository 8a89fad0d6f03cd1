package natives

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// A disposition is Signal's code for a way to handle a signal.
type disposition int64

const (
	refused disposition = iota - 1
	byDefault
	ignored
	dispatched
)

var signals = struct {
	sync.Mutex
	dispositions map[syscall.Signal]disposition
	received     chan os.Signal
}{dispositions: map[syscall.Signal]disposition{}, received: make(chan os.Signal, 64)}

var (
	shutdownSignals = []syscall.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGTERM}
	reservedSignals = []syscall.Signal{
		unix.SIGFPE, unix.SIGILL, unix.SIGSEGV, unix.SIGBUS, unix.SIGQUIT, unix.SIGKILL, unix.SIGSTOP, unix.SIGURG,
	}
)

func init() {
	register("jdk/internal/misc/Signal", table{
		"findSignal0": func(_ *rt.Thread, a rt.Args) obj.Value {
			if number := unix.SignalNum("SIG" + obj.StringOf(a.NonNull(0))); number != 0 {
				return obj.Int(int32(number))
			}
			return obj.Int(-1)
		},
		"handle0": func(t *rt.Thread, a rt.Args) obj.Value {
			var old disposition
			number, wanted := syscall.Signal(a.Int(0)), disposition(a.Long(1))
			t.Block(func() { old = handleSignal(number, wanted, t.VM.Options.ReduceSignals) })
			return obj.Long(int64(old))
		},
		"raise0": func(_ *rt.Thread, a rt.Args) obj.Value {
			_ = unix.Kill(os.Getpid(), syscall.Signal(a.Int(0))) // Signal has checked the number
			return obj.Void
		},
	})
}

func handleSignal(number syscall.Signal, wanted disposition, reduced bool) (old disposition) {
	signals.Lock()
	defer signals.Unlock()
	old, known := signals.dispositions[number]
	switch shutdown := slices.Contains(shutdownSignals, number); {
	case slices.Contains(reservedSignals, number), shutdown && reduced:
		return refused
	case shutdown && !known && signal.Ignored(number): // as under nohup
		return ignored
	case wanted == dispatched:
		signal.Notify(signals.received, number)
	case wanted == ignored:
		signal.Ignore(number)
	default:
		signal.Reset(number)
	}
	signals.dispositions[number] = wanted
	return old
}

// CatchQuit keeps a SIGQUIT for DispatchSignals. It must come before any tool can find the process.
func CatchQuit() { signal.Notify(signals.received, unix.SIGQUIT) }

// DispatchSignals starts the thread that runs Java's signal handlers, and that
// calls a function on SIGQUIT.
func DispatchSignals(t *rt.Thread, onQuit func(*rt.Thread)) {
	t.Spawn("Signal Dispatcher", layout.OrdinaryThread, func(t *rt.Thread) {
		for {
			var received os.Signal
			t.Block(func() { received = <-signals.received })
			mark := t.Mark()
			thrown := t.Try(func() {
				if received == unix.SIGQUIT {
					onQuit(t)
				} else {
					t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", obj.Int(int32(received.(syscall.Signal))))
				}
			})
			if thrown != obj.Null {
				t.Describe(thrown)
			}
			t.Release(mark)
		}
	})
}
