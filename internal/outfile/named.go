package outfile

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// A namedDraft is for file systems that have no nameless files. SIGKILL leaves it behind.
type namedDraft struct {
	temp   *os.File
	remove func()
}

func openNamed(path string) (draft, error) {
	temp, remove, err := createTemp(path)
	return namedDraft{temp, remove}, err
}

func (d namedDraft) file() *os.File { return d.temp }

func (d namedDraft) discard() {
	d.temp.Close()
	d.remove()
}

func (d namedDraft) publish(path string, replace bool) error {
	if !replace {
		err := unix.Renameat2(unix.AT_FDCWD, d.temp.Name(), unix.AT_FDCWD, path, unix.RENAME_NOREPLACE)
		// Some file systems, NFS among them, cannot refuse to replace.
		if !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOSYS) {
			return err
		}
	}
	return os.Rename(d.temp.Name(), path)
}

// createTemp makes a file beside path that lasts until remove is called, or until SIGTERM or SIGHUP ends the process.
// The signal is not put off, since meanwhile the target might stay stopped.
func createTemp(path string) (temp *os.File, remove func(), err error) {
	signals, done := catchTermination(), make(chan struct{})
	// It is not hidden, so that one that is left behind is seen.
	if temp, err = os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.part"); err != nil {
		signal.Stop(signals)
		return nil, nil, err
	}
	go func() {
		defer close(done)
		if s, received := <-signals; received {
			os.Remove(temp.Name())
			signal.Stop(signals)
			raise(s)
		}
	}()
	return temp, func() {
		os.Remove(temp.Name())
		signal.Stop(signals)
		close(signals)
		<-done
	}, nil
}

// catchTermination returns a channel for the signals that ask the process to end.
func catchTermination() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		// Asking for an ignored signal would undo nohup.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// raise signals this very thread, so that the signal arrives before the call returns.
func raise(s os.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), s.(unix.Signal)) // a thread may always signal itself
}
