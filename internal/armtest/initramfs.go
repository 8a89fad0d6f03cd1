package armtest

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The kinds of file, as stat has them.
const (
	directory = 0o040755
	program   = 0o100755
	link      = 0o120777
)

// An initramfs is an archive in cpio's "newc" format, which the kernel unpacks as its root
// (Documentation/driver-api/early-userspace/buffer-format.rst). Its writer keeps the first error.
type initramfs struct {
	*bufio.Writer
	entries int
}

func newInitramfs(w io.Writer) *initramfs { return &initramfs{Writer: bufio.NewWriter(w)} }

func (a *initramfs) add(name string, mode int, data []byte) {
	const headerSize = 110
	a.entries++
	fmt.Fprint(a, "070701")
	for _, field := range []int{a.entries, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0} {
		fmt.Fprintf(a, "%08x", field)
	}
	padding := make([]byte, 4)
	fmt.Fprintf(a, "%s\x00%s", name, padding[:-(headerSize+len(name)+1)&3])
	a.Write(data)                   //nolint:errcheck // close has it
	a.Write(padding[:-len(data)&3]) //nolint:errcheck // likewise
}

// addTree adds a file, or a directory with all that is in it, under a name.
func (a *initramfs) addTree(name, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		inside := filepath.Join(name, path[len(root):])
		switch {
		case entry.IsDir():
			a.add(inside, directory, nil)
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			a.add(inside, link, []byte(target))
			return err
		default:
			data, err := os.ReadFile(path)
			a.add(inside, program, data)
			return err
		}
		return nil
	})
}

func (a *initramfs) close() error {
	a.add("TRAILER!!!", 0, nil)
	return a.Flush()
}
