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
	d, err := openNameless(path)
	if err != nil {
		d, err = openNamed(path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer d.discard()
	if err := fillAndFlush(d.file(), fill); err != nil {
		return err
	}
	switch err := d.publish(path, force); {
	case errors.Is(err, fs.ErrExist):
		return exists(path)
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// A draft is a file that is being written.
type draft interface {
	file() *os.File
	// publish gives it its name. Unless replace is set, that fails with fs.ErrExist if the name is taken.
	publish(path string, replace bool) error
	// discard closes it, and removes it unless it has been published.
	discard()
}

func exists(path string) error { return fmt.Errorf("%s exists; give --force to replace it", path) }

func writeThrough(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(fill(file), file.Close())
}
