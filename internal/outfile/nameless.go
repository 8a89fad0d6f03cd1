//go:build linux

package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// A namelessDraft is in no directory until it is whole, so nothing is left of it however the process ends.
type namelessDraft struct{ *os.File }

// openNameless fails on a file system that lacks O_TMPFILE (see open(2)), such as NFS.
func openNameless(path string) (draft, error) {
	fd, err := unix.Open(filepath.Dir(path), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	// Errors of writing then name the file that the user knows.
	d := namelessDraft{os.NewFile(uintptr(fd), path)}
	if _, err := os.Stat(d.source()); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

// source is the one path by which a process without privileges can link the file.
func (d namelessDraft) source() string { return fmt.Sprint("/proc/self/fd/", d.Fd()) }

func (d namelessDraft) link(path string) error {
	return unix.Linkat(unix.AT_FDCWD, d.source(), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

func (d namelessDraft) file() *os.File { return d.File }
func (d namelessDraft) discard()       { d.Close() }

func (d namelessDraft) publish(path string, replace bool) error {
	if err := d.link(path); !replace || !errors.Is(err, fs.ErrExist) {
		return err
	}
	// A link cannot replace, so the whole file has another name for a moment, in which the process must not end.
	signals := catchTermination()
	defer func() {
		if signal.Stop(signals); len(signals) > 0 {
			raise(<-signals)
		}
	}()
	beside := filepath.Join(filepath.Dir(path), ".sa-"+rand.Text())
	if err := d.link(beside); err != nil {
		return err
	}
	defer os.Remove(beside)
	return os.Rename(beside, path)
}
