package debugger

import (
	"slices"
	"strings"
)

// A Mapping is a run of the address space with one origin and one protection.
type Mapping struct {
	Range
	Readable   bool `json:"readable,omitempty"`
	Writable   bool `json:"writable,omitempty"`
	Executable bool `json:"executable,omitempty"`
	Shared     bool `json:"shared,omitempty"`
	// Path is as the process saw it: a file, a label such as [stack], or empty.
	Path   string `json:"path,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Inode tells apart the files of one name that a live process maps, such as those of memfd_create.
	Inode uint64 `json:"-"`
}

// File returns the path of the mapped file, or "" for anonymous memory.
func (m Mapping) File() string {
	if !strings.HasPrefix(m.Path, "/") {
		return ""
	}
	return strings.TrimSuffix(m.Path, " (deleted)")
}

// MappingAt finds the mapping that holds an address, in an ascending list.
func MappingAt(mappings []Mapping, addr Address) (Mapping, bool) {
	i, found := slices.BinarySearchFunc(mappings, addr, Mapping.Compare)
	if !found {
		return Mapping{}, false
	}
	return mappings[i], true
}
