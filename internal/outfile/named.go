package outfile

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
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
	// Windows cannot rename a file that is open.
	if err := d.temp.Close(); err != nil {
		return err
	}
	if !replace {
		// Unlike a rename, a link fails if the name is taken. Some file systems have no links.
		if err := os.Link(d.temp.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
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
