package debugger

import (
	"cmp"
	"context"
	"debug/elf"
	"path"
	"slices"
)

// The kernel drops its list of mapped files from a core when that would pass kernel.core_file_note_size_limit, as
// with a broker or a search node. The dynamic linker has its own list, of the program and its libraries (link.h).

// The entries of the auxiliary vector that lead to it (getauxval(3)).
const (
	auxProgramHeaders = 3
	auxPageSize       = 6
	auxProgramName    = 31
)

// maxLibraries ends a list that loops.
const maxLibraries = 1 << 14

type linkMap struct{ Bias, Name, Dynamic, Next Address }

// recoverLibraries finds as many as it can. Other mapped files then pass for anonymous memory.
func (c *core) recoverLibraries() []Mapping {
	memory := &Memory{ctx: context.Background(), source: c}
	program, err := c.moduleAt(memory, c.auxiliary[auxProgramHeaders])
	if err != nil {
		return nil
	}
	name, _ := memory.CString(c.auxiliary[auxProgramName]) // then it has none
	mappings := c.mappingsOf(program, path.Join("/", cmp.Or(name, "program")))
	var link linkMap
	link.Next, _ = memory.Pointer(program.dynamic[elf.DT_DEBUG].Word(1)) // likewise
	for count := 0; link.Next != 0 && count < maxLibraries && decodeAt(memory, link.Next, &link) == nil; count++ {
		name, _ := memory.CString(link.Name) // the program and the vDSO have no path either
		if library, err := c.moduleAt(memory, link.Bias); err == nil && path.IsAbs(name) {
			mappings = append(mappings, c.mappingsOf(library, path.Clean(name))...)
		}
	}
	slices.SortFunc(mappings, func(a, b Mapping) int { return cmp.Compare(a.Start, b.Start) })
	return slices.CompactFunc(mappings, func(a, b Mapping) bool { return a.Start == b.Start })
}

// moduleAt opens the one whose first segment holds an address.
func (c *core) moduleAt(memory *Memory, addr Address) (*Module, error) {
	i, found := slices.BinarySearchFunc(c.segments, addr, segment.Compare)
	if !found {
		return nil, Errorf(Unreadable, "%v is not in the core", addr)
	}
	return OpenModule(memory, Mapping{Range: c.segments[i].Range})
}

// mappingsOf has one for each of the core's segments that came from a module's file.
func (c *core) mappingsOf(m *Module, file string) (mappings []Mapping) {
	page := max(c.auxiliary[auxPageSize], pageSize)
	for _, p := range m.programs {
		if elf.ProgType(p.Type) != elf.PT_LOAD {
			continue
		}
		start := m.Bias + Address(p.Vaddr)
		end := (start + Address(p.Filesz)).AlignUp(int(page))
		first, _ := slices.BinarySearchFunc(c.segments, start, segment.Compare)
		for _, s := range c.segments[first:] {
			if s.Start >= end {
				break
			}
			mappings = append(mappings, Mapping{
				Range: Range{s.Start, min(s.End, end)}, Path: file, Offset: int64(p.Off) + int64(s.Start-start),
			})
		}
	}
	return mappings
}
