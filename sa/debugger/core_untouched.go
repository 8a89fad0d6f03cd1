package debugger

import (
	"bytes"
	"debug/elf"
	"slices"
)

// The kernel writes a segment without data for private anonymous memory in three cases (vma_dump_size in
// fs/coredump.c): bit 0 of coredump_filter is clear, MADV_DONTDUMP is set, or it has never been written to.
// Only the last is zeros, and a core records neither the filter nor the advice.

// findUntouched marks the segments that no sign shows to have been left out.
func (c *core) findUntouched() {
	if c.snapshot != nil {
		return
	}
	// The filter treats all such memory alike, so one mapping with data shows that its bit was set.
	if !slices.ContainsFunc(c.segments, func(s segment) bool { return s.promised > 0 && c.isAnonymous(s) }) {
		return
	}
	for i, s := range c.segments {
		c.segments[i].untouched = s.promised == 0 && c.isAnonymous(s)
	}
	for _, t := range c.threads {
		cpu := t.CPU()
		if cpu == nil {
			continue
		}
		if i, found := slices.BinarySearchFunc(c.segments, cpu.SP(), segment.Compare); found {
			c.segments[i].untouched = false // a stack has been written to
		}
	}
}

// hasMappedCode reports whether the core has a library's code, which is never written to.
func (c *core) hasMappedCode() bool {
	return slices.ContainsFunc(c.segments, func(s segment) bool {
		_, isFile := MappingAt(c.mappedFiles, s.Start)
		return isFile && s.flags&elf.PF_X != 0 && s.promised == uint64(s.Size()) && s.Size() > 64<<10
	})
}

// isAnonymous is for ordinary memory. Shared memory and huge pages are listed as files, and the kernel's own
// mappings, such as vvar, cannot be written to.
func (c *core) isAnonymous(s segment) bool {
	const readWrite = elf.PF_R | elf.PF_W
	_, isFile := MappingAt(c.mappedFiles, s.Start)
	return !isFile && s.flags&readWrite == readWrite
}

// RequireWritten is for an address that the process is known to have written to. It fails if a core
// has no data there, which reads as zeros, and so must have been left out with MADV_DONTDUMP.
func (m *Memory) RequireWritten(addr Address) error {
	from := m.source
	if watched, ok := from.(watchedSource); ok {
		from = watched.source
	}
	c, isCore := from.(*core)
	if !isCore {
		return nil
	}
	if i, found := slices.BinarySearchFunc(c.segments, addr, segment.Compare); found && c.segments[i].untouched {
		return Errorf(Unreadable, "%v was left out of the core, or never written to (see MADV_DONTDUMP in madvise(2))", addr)
	}
	return nil
}

// blankStacks counts the threads that have only zeros above their stack pointer, where a return address must be.
// gcore gives up on a mapping at the first page that it cannot read (see MADV_GUARD_INSTALL in madvise(2)).
func (c *core) blankStacks() (count int) {
	for _, t := range c.threads {
		if cpu := t.CPU(); cpu != nil && c.snapshot == nil && t.Signal == 0 {
			if above := c.dumped(cpu.SP()); len(above) >= pageSize && bytes.Equal(above[:pageSize], zeros[:pageSize]) {
				count++
			}
		}
	}
	return count
}
