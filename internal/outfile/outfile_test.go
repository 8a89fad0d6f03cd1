//go:build linux

package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestDrafts(t *testing.T) {
	for name, open := range map[string]func(string) (draft, error){"nameless": openNameless, "named": openNamed} {
		dir := t.TempDir()
		path := filepath.Join(dir, "out")
		write := func(text string, replace bool) error {
			d, err := open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer d.discard()
			if _, err := d.file().WriteString(text); err != nil {
				t.Fatal(err)
			}
			return d.publish(path, replace)
		}
		check := func(want string) {
			got, _ := os.ReadFile(path)
			left, _ := os.ReadDir(dir)
			if info, err := os.Stat(path); err != nil || string(got) != want || len(left) != 1 || info.Mode() != 0o600 {
				t.Fatalf("%s: want only %q; there is %q, in %v (%v)", name, want, got, left, err)
			}
		}
		first := write("first", false)
		check("first")
		second := write("second", false)
		check("first")
		third := write("third", true)
		check("third")
		if first != nil || !errors.Is(second, fs.ErrExist) || third != nil {
			t.Errorf("%s: the errors are %v, %v and %v", name, first, second, third)
		}
	}
}
