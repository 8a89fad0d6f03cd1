package cli

import (
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/debugger"
)

// letGoWhenSuspended catches the signals of job control, which would leave a target stopped for as long as sa is.
func letGoWhenSuspended() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	go func() {
		// A signal that a thread sends to itself takes effect before the call returns.
		runtime.LockOSThread()
		for range signals {
			// Go cannot give a caught signal its default action back, so SIGSTOP stands in for it.
			debugger.LetGoDuring(func() {
				_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGSTOP) // it may always signal itself
			})
			// A read from the terminal repeats its signal until then. To continue discards those, as in the kernel.
			select {
			case <-signals:
			default:
			}
		}
	}()
}

// dieBeforeTheTarget makes sa the kernel's first choice when memory runs out (see proc_pid_oom_score_adj(5)).
func dieBeforeTheTarget() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // without /proc there is no live target
}
