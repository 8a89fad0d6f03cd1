package debugger

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"io"
	"os"
	"time"
)

// A Snapshot is a copy of a stopped process, on its way to becoming a core file.
type Snapshot struct {
	process  *process
	stop     *Stop
	note     snapshotNote
	auxv     []byte
	segments []elf.Prog64
	// pages holds the segments' data. The headers that precede it in a core are known only at the end.
	pages *os.File
	size  int64
	// views finds the segments of shared memory that is mapped more than once.
	views map[sharedView][]elf.Prog64
}

type sharedView struct {
	path         string
	inode        uint64
	offset, size int64
}

// TakeSnapshot copies the parts of each mapping that keep returns, into
// scratch. The target can resume as soon as it returns.
func TakeSnapshot(ctx context.Context, target Target, stop *Stop, scratch *os.File, keep func(Mapping) []Range) (*Snapshot, error) {
	p, live := target.(*process)
	if !live {
		return nil, Errorf(Usage, "a snapshot is of a live process, and this is a core already")
	}
	mappings, err := p.Mappings()
	if err != nil {
		return nil, err
	}
	s := &Snapshot{
		process: p, stop: stop, pages: scratch, views: map[sharedView][]elf.Prog64{},
		note: snapshotNote{Version: snapshotVersion, Time: time.Now().UTC(), Mappings: mappings, Caveats: stop.Caveats},
	}
	if s.auxv, err = os.ReadFile(p.path("auxv")); err != nil {
		return nil, p.explain(err)
	}
	pagemap, err := os.Open(p.path("pagemap"))
	if err != nil {
		return nil, p.explain(err)
	}
	defer pagemap.Close()
	c := copier{Snapshot: s, memory: stop.Memory(ctx), pagemap: pagemap, block: make([]byte, 1<<20)}
	for _, m := range mappings {
		if !m.Readable {
			continue
		}
		for _, r := range keep(m) {
			if err := c.copyRange(m, r); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

type copier struct {
	*Snapshot
	memory  *Memory
	pagemap io.ReaderAt
	block   []byte
}

func (c *copier) copyRange(m Mapping, r Range) error {
	view := sharedView{m.Path, m.Inode, m.Offset + int64(r.Start-m.Start), int64(r.Size())}
	if earlier := c.views[view]; m.Shared && len(earlier) > 0 {
		for _, segment := range earlier {
			segment.Vaddr += uint64(r.Start) - earlier[0].Vaddr
			c.segments = append(c.segments, segment)
		}
		return nil
	}
	first := len(c.segments)
	c.begin(m, r.Start)
	for at := r.Start; at < r.End; at = at.Plus(len(c.block)) {
		block := Range{at, min(at.Plus(len(c.block)), r.End)}
		err := c.copyBlock(m, block)
		if KindOf(err) == Unreadable {
			err = c.copyPages(m, block)
		}
		if KindOf(err) == Unreadable {
			break // the rest of the mapping is past the end of its file
		}
		if err != nil {
			return err
		}
	}
	if m.Shared {
		c.views[view] = c.segments[first:]
	}
	return nil
}

// copyPages saves what it can of a block with a hole in it. A hole in anonymous memory
// is a guard page (see MADV_GUARD_INSTALL in madvise(2)), and there may be more after it.
func (c *copier) copyPages(m Mapping, r Range) error {
	for at := r.Start; at < r.End; at += pageSize {
		err := c.copyBlock(m, Range{at, at + pageSize})
		if KindOf(err) == Unreadable && m.File() == "" {
			c.begin(m, at+pageSize)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) copyBlock(m Mapping, r Range) error {
	data, err := c.read(m, r)
	if err != nil {
		return err
	}
	for from, to := range nonZeroRuns(data) {
		last := &c.segments[len(c.segments)-1]
		if start := r.Start.Plus(from); Address(last.Vaddr+last.Filesz) != start {
			// A segment's zeros can only follow its data.
			last.Memsz = uint64(start) - last.Vaddr
			last = c.begin(m, start)
		}
		if _, err := c.pages.WriteAt(data[from:to], c.size); err != nil {
			return err
		}
		c.size += int64(to - from)
		last.Filesz += uint64(to - from)
	}
	last := &c.segments[len(c.segments)-1]
	last.Memsz = uint64(r.End) - last.Vaddr
	return nil
}

// read returns the front of a range, up to its last page that can hold
// anything. Reading anonymous pages that were never touched would only make
// the kernel map them.
func (c *copier) read(m Mapping, r Range) ([]byte, error) {
	if m.File() != "" || m.Path == "[vdso]" {
		return c.memory.Bulk(r.Start, c.block[:r.Size()])
	}
	const presentOrSwapped = 3 << 62
	entries := make([]byte, r.Size()/pageSize*WordSize)
	if _, err := c.pagemap.ReadAt(entries, int64(r.Start/pageSize*WordSize)); err != nil {
		return c.memory.Bulk(r.Start, c.block[:r.Size()]) // the map only saves work
	}
	touched := func(at int) bool {
		return at < r.Size() && binary.LittleEndian.Uint64(entries[at/pageSize*WordSize:])&presentOrSwapped != 0
	}
	end := 0
	for at := 0; at < r.Size(); at += pageSize {
		if !touched(at) {
			continue
		}
		clear(c.block[end:at])
		for end = at; touched(end); {
			end += pageSize
		}
		if _, err := c.memory.Bulk(r.Start.Plus(at), c.block[at:end]); err != nil {
			return nil, err
		}
		at = end
	}
	return c.block[:end], nil
}

func (s *Snapshot) begin(m Mapping, start Address) *elf.Prog64 {
	flags := elf.PF_R
	if m.Writable {
		flags |= elf.PF_W
	}
	if m.Executable {
		flags |= elf.PF_X
	}
	s.segments = append(s.segments, elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(flags), Off: uint64(s.size), Vaddr: uint64(start), Align: pageSize,
	})
	return &s.segments[len(s.segments)-1]
}
