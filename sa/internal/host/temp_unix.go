//go:build unix

package host

import "os"

// TempFile makes a file that may have holes, and that nothing is left of, however this program ends.
// An empty dir is the system's own place for those.
func TempFile(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, ".sa-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
