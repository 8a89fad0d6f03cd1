package debugger

import (
	"io"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// blockSize is the most that is read at once. Larger reads are no quicker, and leave the processor's cache.
	blockSize = 256 << 10
	// maxCopiers is about as many as the memory bus can keep busy.
	maxCopiers = 8
)

func copiers() int { return min(runtime.GOMAXPROCS(0), maxCopiers) }

// A layout says which memory goes where in a store.
type layout struct {
	blocks []block
	// views are shared memory that is mapped again, as ZGC maps its heap. It is copied once.
	views []repeatedView
	size  int
}

// A block is read with one call, unless it is untouched.
type block struct {
	Range
	mapping *Mapping
	offset  int
	// untouched pages are zeros. To read them would only make the kernel map them.
	untouched bool
	// found is what the block turned out to hold.
	found []extent
}

// A repeatedView has what blocks[from:to] have, shift bytes further on.
type repeatedView struct {
	mapping  *Mapping
	from, to int
	shift    Address
}

type fileRange struct {
	path         string
	inode        uint64
	offset, size int64
}

func (p *process) layOut(mappings []Mapping, keep func(Mapping) []Range) *layout {
	// The map only saves work: without it, every page counts as touched.
	file, _ := os.Open(p.path("pagemap"))
	defer file.Close()
	return newLayout(mappings, keep, file)
}

func newLayout(mappings []Mapping, keep func(Mapping) []Range, pagemap io.ReaderAt) *layout {
	l, pages := &layout{}, pageMap{pagemap, make([]byte, pageMapBatch*WordSize)}
	first := map[fileRange]repeatedView{}
	for i := range mappings {
		m := &mappings[i]
		if !m.Readable {
			continue
		}
		for _, r := range keep(*m) {
			if r.Start >= r.End {
				continue
			}
			shared := fileRange{m.Path, m.Inode, m.Offset + int64(r.Start-m.Start), int64(r.Size())}
			if view, known := first[shared]; known && m.Shared {
				view.mapping, view.shift = m, r.Start-l.blocks[view.from].Start
				l.views = append(l.views, view)
				continue
			}
			from := len(l.blocks)
			if l.addRange(m, r, pages); m.Shared {
				first[shared] = repeatedView{from: from, to: len(l.blocks)}
			}
		}
	}
	return l
}

func (l *layout) addRange(m *Mapping, r Range, pages pageMap) {
	// A page of a file has its contents whether or not it has been touched.
	if m.File() != "" || m.Path == "[vdso]" {
		l.addTouched(m, r)
		return
	}
	for run, touched := range pages.runs(r) {
		if touched {
			l.addTouched(m, run)
		} else {
			l.blocks = append(l.blocks, block{Range: run, mapping: m, untouched: true})
		}
	}
}

func (l *layout) addTouched(m *Mapping, r Range) {
	for at := r.Start; at < r.End; at += blockSize {
		b := block{Range: Range{at, min(at+blockSize, r.End)}, mapping: m, offset: l.size}
		l.blocks = append(l.blocks, b)
		l.size += b.Size()
	}
}

// fill reads the blocks side by side. It goes from the top down, where the VM's own
// structures usually are, since without those nothing can be made of a heap that is cut short.
func (l *layout) fill(memory *Memory, newWriter func() storeWriter) error {
	var taken atomic.Int64
	var group errgroup.Group
	for range copiers() {
		group.Go(func() error {
			writer := newWriter()
			for {
				i := len(l.blocks) - int(taken.Add(1))
				if i < 0 {
					return nil
				}
				if err := l.blocks[i].fill(memory, writer); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

func (b *block) fill(memory *Memory, to storeWriter) error {
	if b.untouched {
		b.found = []extent{{Range: b.Range, mapping: b.mapping}}
		return nil
	}
	err := b.copyPart(memory, to, b.Range)
	if KindOf(err) != Unreadable {
		return err
	}
	// A hole in anonymous memory is a guard page (see MADV_GUARD_INSTALL in madvise(2)),
	// and there may be more after it. One in a file is the file's end.
	for at := b.Start; at < b.End; at += pageSize {
		switch err := b.copyPart(memory, to, Range{at, min(at+pageSize, b.End)}); {
		case KindOf(err) == Unreadable && b.mapping.File() != "":
			return nil
		case KindOf(err) != Unreadable && err != nil:
			return err
		}
	}
	return nil
}

func (b *block) copyPart(memory *Memory, to storeWriter, part Range) error {
	offset := b.offset + int(part.Start-b.Start)
	data, err := memory.Bulk(part.Start, to.buffer(offset, part.Size()))
	if err != nil {
		return err
	}
	found := []extent{{Range: part, mapping: b.mapping}}
	for from, end := range nonZeroRuns(data) {
		if err := to.keep(offset+from, data[from:end]); err != nil {
			return err
		}
		start := part.Start.Plus(from)
		found[len(found)-1].End = start
		found = append(found, extent{Range{start, part.End}, b.mapping, offset + from, end - from})
	}
	b.found = append(b.found, found...)
	return nil
}

// extents returns what fill found, in ascending order and with neighbours joined.
func (l *layout) extents() []extent {
	var all []extent
	for _, b := range l.blocks {
		all = append(all, b.found...)
	}
	for _, view := range l.views {
		for _, b := range l.blocks[view.from:view.to] {
			for _, e := range b.found {
				e.Range, e.mapping = Range{e.Start + view.shift, e.End + view.shift}, view.mapping
				all = append(all, e)
			}
		}
	}
	return joinExtents(all)
}
