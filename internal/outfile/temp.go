package outfile

import (
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"
)

// createTemp makes a file that lasts until remove is called, or until SIGTERM or SIGHUP ends the process.
// The signal is not put off, since meanwhile the target might stay stopped.
func createTemp(dir string) (temp *os.File, remove func(), err error) {
	signals, done := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range []os.Signal{unix.SIGTERM, unix.SIGHUP} {
		// Asking for an ignored signal would undo nohup.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	if temp, err = os.CreateTemp(dir, ".sa-*.part"); err != nil {
		signal.Stop(signals)
		return nil, nil, err
	}
	go func() {
		defer close(done)
		if s, received := <-signals; received {
			os.Remove(temp.Name())
			signal.Stop(signals)
			raise(s.(unix.Signal))
		}
	}()
	return temp, func() {
		os.Remove(temp.Name())
		signal.Stop(signals)
		close(signals)
		<-done
	}, nil
}

// raise signals this very thread, so that the signal arrives before the call returns.
func raise(s unix.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), s) // a thread may always signal itself
}
