package host

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// TempFile makes a file that may have holes, and that nothing is left of, however this program ends.
// An empty dir is the system's own place for those.
func TempFile(dir string) (*os.File, error) {
	path := filepath.Join(cmp.Or(dir, os.TempDir()), "sa-"+rand.Text())
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
	if err != nil {
		return nil, err
	}
	// On a file system without sparse files, the holes take room.
	var returned uint32
	_ = windows.DeviceIoControl(windows.Handle(file.Fd()), windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, &returned, nil)
	return file, nil
}
