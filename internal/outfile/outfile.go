// Package outfile writes a file whole or not at all.
package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Write creates path, with mode 0600, from what fill writes. Until fill has
// succeeded nothing is at path but what was there before, which only force replaces.
func Write(path string, force bool, fill func(io.Writer) error) error {
	switch existing, err := os.Stat(path); {
	case err == nil && existing.IsDir():
		return fmt.Errorf("%s is a directory; name a file", path)
	case err == nil && !existing.Mode().IsRegular():
		// A rename would replace the device or the pipe itself.
		return writeThrough(path, fill)
	case err == nil && !force:
		return exists(path)
	case err == nil:
		// Nor may it replace a link, such as /dev/stdout.
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temp, remove, err := createTemp(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer remove()
	if err := cmp.Or(fillAndFlush(temp, fill), temp.Close()); err != nil {
		return err
	}
	if !force {
		err := unix.Renameat2(unix.AT_FDCWD, temp.Name(), unix.AT_FDCWD, path, unix.RENAME_NOREPLACE)
		if errors.Is(err, fs.ErrExist) {
			return exists(path)
		}
		// Some file systems, NFS among them, cannot refuse to replace.
		if !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOSYS) {
			return err
		}
	}
	return os.Rename(temp.Name(), path)
}

func exists(path string) error { return fmt.Errorf("%s exists; give --force to replace it", path) }

func writeThrough(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(fill(file), file.Close())
}
