package debugger

import (
	"bytes"
	"os"

	"example.com/jvmsa/sa/internal/host"
)

// An openedFile is a file of this machine in memory, or why there is none.
type openedFile struct {
	path string
	data []byte
	err  error
}

// openMatching maps the first candidate that starts with header. The first page
// of an ELF file has its build id, if any, and the size of every segment.
func openMatching(name string, candidates []string, header []byte) openedFile {
	problem := "is not on this machine"
	for _, path := range candidates {
		data, err := mapPath(path)
		if err != nil {
			continue
		}
		if bytes.HasPrefix(data[:cap(data)], header) {
			return openedFile{path: path, data: data}
		}
		_ = host.Unmap(data) // cannot fail on a whole mapping
		problem = "is another build at " + path
	}
	return openedFile{err: Errorf(Unreadable,
		"%s is needed, and %s; give the one that the JVM ran with --jdk DIR or --sysroot DIR", name, problem)}
}

func mapPath(path string) ([]byte, error) {
	// The path comes from the target: opening a device or a pipe could block, or worse.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return host.MapFile(file)
}
