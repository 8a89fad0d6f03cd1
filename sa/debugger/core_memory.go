package debugger

import (
	"debug/elf"
	"slices"
)

// A segment is a run of memory in a core.
type segment struct {
	Range
	flags elf.ProgFlag
	// data is the front of the range, as far as the file has it.
	data []byte
	// promised is the length that data has in a whole file.
	promised uint64
	// untouched marks a mapping that the kernel wrote no data for, because it is taken to be all zeros.
	untouched bool
}

func (c *core) view(addr Address, n int) ([]byte, error) {
	run, err := c.run(addr)
	if err != nil {
		return nil, err
	}
	if n <= len(run) {
		return run[:n:n], nil
	}
	// A wrong length should fail before it allocates.
	if _, err := c.run(addr.Plus(n - 1)); err != nil {
		return nil, err
	}
	return c.bulk(addr, make([]byte, n))
}

func (c *core) bulk(addr Address, scratch []byte) ([]byte, error) {
	for done := 0; done < len(scratch); {
		run, err := c.run(addr.Plus(done))
		if err != nil {
			return nil, err
		}
		if done == 0 && len(scratch) <= len(run) {
			return run[:len(scratch):len(scratch)], nil
		}
		done += copy(scratch[done:], run)
	}
	return scratch, nil
}

// run returns at least one byte from addr on, and as many as lie together.
func (c *core) run(addr Address) ([]byte, error) {
	var s segment
	i, dumped := slices.BinarySearchFunc(c.segments, addr, segment.Compare)
	if dumped {
		s = c.segments[i]
		switch offset := uint64(addr - s.Start); {
		case offset < uint64(len(s.data)):
			return s.data[offset:], nil
		case offset < s.promised:
			return nil, Errorf(Unreadable, "%v is lost: %s", addr, c.cutShort())
		case c.snapshot != nil, s.untouched:
			return zeros[:min(uint64(len(zeros)), uint64(s.End-addr))], nil
		}
	}
	// What the process could write to may differ from the file.
	if m, ok := MappingAt(c.mappedFiles, addr); ok && s.flags&elf.PF_W == 0 {
		return c.fromFile(m, addr)
	}
	if dumped {
		return nil, Errorf(Unreadable, "%v was left out of the core (see coredump_filter in core(5))", addr)
	}
	return nil, Errorf(Unreadable, "%v is not in the core", addr)
}

// dumped returns the bytes from addr on that the core itself holds.
func (c *core) dumped(addr Address) []byte {
	i, found := slices.BinarySearchFunc(c.segments, addr, segment.Compare)
	if !found {
		return nil
	}
	s := c.segments[i]
	return s.data[min(uint64(addr-s.Start), uint64(len(s.data))):]
}
