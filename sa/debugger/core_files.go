package debugger

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/jvmsa/sa/internal/host"
)

// coreFiles supplies the read-only pages that a core leaves to the files they came from.
type coreFiles struct {
	mu     sync.Mutex
	opened map[string]openedFile
}

func (f *coreFiles) close() {
	for _, file := range f.opened {
		_ = host.Unmap(file.data) // cannot fail on a whole mapping
	}
	f.opened = nil
}

func (c *core) fromFile(m Mapping, addr Address) ([]byte, error) {
	c.files.mu.Lock()
	defer c.files.mu.Unlock()
	file := c.openMapped(m)
	if file.err != nil {
		return nil, file.err
	}
	// The last page of a file is mapped whole.
	data := file.data[:cap(file.data)]
	offset := uint64(m.Offset) + uint64(addr-m.Start)
	if offset >= uint64(len(data)) {
		return nil, Errorf(Unreadable, "%v is past the end of %s", addr, m.File())
	}
	data = data[offset:]
	return data[:min(uint64(len(data)), uint64(m.End-addr))], nil
}

// openMapped finds the very file that the process had mapped.
func (c *core) openMapped(m Mapping) openedFile {
	file, known := c.files.opened[m.Path]
	if known {
		return file
	}
	if header := c.headerOf(m.Path); header != nil {
		file = openMatching(m.File(), c.filesFor(m), header)
	} else {
		file = c.openBesideLibrary(m)
	}
	if c.files.opened == nil {
		c.files.opened = map[string]openedFile{}
	}
	c.files.opened[m.Path] = file
	return file
}

// openBesideLibrary is for a data file, of which the core has nothing to
// compare. It is trusted only next to a library that does match.
func (c *core) openBesideLibrary(m Mapping) openedFile {
	for _, other := range c.mappedFiles {
		if other.Offset == 0 && filepath.Dir(other.File()) == filepath.Dir(m.File()) && c.headerOf(other.Path) != nil {
			if library := c.openMapped(other); library.err == nil {
				return openMatching(m.File(), []string{filepath.Join(filepath.Dir(library.path), filepath.Base(m.File()))}, nil)
			}
		}
	}
	return openedFile{err: Errorf(Unreadable,
		"the core lacks %s, and the header to check a copy of it by (bits 2 and 4 of coredump_filter)", m.File())}
}

// headerOf returns the first page of a mapped file, if the core has it.
func (c *core) headerOf(path string) []byte {
	i := slices.IndexFunc(c.mappedFiles, func(m Mapping) bool { return m.Path == path && m.Offset == 0 })
	if i < 0 {
		return nil
	}
	if data := c.dumped(c.mappedFiles[i].Start); len(data) >= pageSize {
		return data[:pageSize]
	}
	return nil
}

func (c *core) filesFor(m Mapping) []string {
	var paths []string
	if c.options.JDK != "" {
		// Where the old installation's home ended is not known, so try every tail.
		for tail, more := m.File(), true; more; _, tail, more = strings.Cut(tail, "/") {
			paths = append(paths, filepath.Join(c.options.JDK, tail))
		}
	}
	return append(paths, filepath.Join(c.options.Sysroot, m.File()))
}
