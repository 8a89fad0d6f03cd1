package debugger

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"example.com/jvmsa/sa/internal/host"
)

// A core is a target in an ELF core file.
type core struct {
	name     string
	options  Options
	data     []byte
	written  time.Time
	segments []segment
	// missing counts the bytes that the headers promise and the file lacks.
	missing uint64
	notes
	files coreFiles
}

// OpenCore opens a core file, plain or compressed.
func OpenCore(ctx context.Context, path string, options Options) (Target, error) {
	// Without O_NONBLOCK, opening a pipe would wait for its writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, Errorf(NotFound, "there is no file %q; give a pid or a core file", path)
	case errors.Is(err, fs.ErrPermission):
		return nil, Errorf(Permission, "not allowed to read %s; a core belongs to the JVM's user, so try sudo", path)
	case err != nil:
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, Errorf(NotACore, "%s is not a regular file; give a pid or a core file", path)
	}
	c := &core{name: path, options: options, written: info.ModTime()}
	if c.data, err = mapDecompressed(ctx, file); err != nil {
		return nil, err
	}
	if err := c.parse(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *core) parse() error {
	programs, err := c.programHeaders()
	if err != nil {
		return err
	}
	size := uint64(len(c.data))
	for _, p := range programs {
		start := min(p.Off, size)
		data := c.data[start : start+min(p.Filesz, size-start)]
		c.missing += p.Filesz - uint64(len(data))
		switch elf.ProgType(p.Type) {
		case elf.PT_NOTE:
			if err := c.notes.parse(data); err != nil {
				return Errorf(NotACore, "%s: %w", c.name, err)
			}
		case elf.PT_LOAD:
			if end := p.Vaddr + p.Memsz; end > p.Vaddr && p.Filesz <= p.Memsz {
				c.segments = append(c.segments, segment{
					Range: Range{Address(p.Vaddr), Address(end)}, flags: elf.ProgFlag(p.Flags), data: data, promised: p.Filesz,
				})
			}
		}
	}
	slices.SortFunc(c.segments, func(a, b segment) int { return cmp.Compare(a.Start, b.Start) })
	listed := len(c.mappedFiles) > 0
	if !listed && c.snapshot == nil {
		c.mappedFiles = c.recoverLibraries()
	}
	// Without the kernel's list, a segment without data may be of a file, unless the filter let those in.
	if listed || c.hasMappedCode() {
		c.findUntouched()
	}
	if len(c.threads) == 0 && c.missing == 0 {
		return Errorf(NotACore, "%s is damaged: it records no threads", c.name)
	}
	return nil
}

func (c *core) Live() bool { return false }
func (c *core) PID() int   { return c.pid }

func (c *core) Time() time.Time {
	if c.snapshot != nil {
		return c.snapshot.Time
	}
	return c.written
}

func (c *core) Memory(ctx context.Context) *Memory { return &Memory{ctx: ctx, source: c} }

func (c *core) ThreadStats() map[ThreadID]ThreadStat {
	if c.snapshot != nil {
		return c.snapshot.Threads
	}
	return c.stats
}

func (c *core) Stop(context.Context, time.Duration) (*Stop, error) {
	stop := &Stop{Threads: c.threads, newSource: func() source { return c }, resume: func() time.Duration { return 0 }}
	if c.snapshot != nil {
		stop.Caveats = slices.Clone(c.snapshot.Caveats)
	}
	if lost := c.blankStacks(); lost > 0 {
		stop.Caveats = append(stop.Caveats,
			fmt.Sprintf("the core has only zeros for the stacks of %d threads, as an older gcore "+
				"writes for those with the guard pages of glibc 2.42; use a newer gdb, or `sa snapshot`", lost))
	}
	if c.missing > 0 {
		stop.Caveats = append(stop.Caveats, c.cutShort())
	}
	return stop, nil
}

func (c *core) cutShort() string {
	return fmt.Sprintf("the core is cut short: %d of its %d bytes are missing", c.missing, c.missing+uint64(len(c.data)))
}

func (c *core) Mappings() ([]Mapping, error) {
	if c.snapshot != nil {
		return c.snapshot.Mappings, nil
	}
	if len(c.mappedFiles) == 0 && c.missing > 0 {
		return nil, Errorf(NotACore, "%s, and with them its list of files; check `ulimit -c` and the free disk space",
			c.cutShort())
	}
	// gcore writes no segment for what it leaves out, and only segments have a protection.
	mappings := slices.Clone(c.mappedFiles)
	for i := range mappings {
		mappings[i].Readable = true
	}
	for _, s := range c.segments {
		i, found := slices.BinarySearchFunc(c.mappedFiles, s.Start, Mapping.Compare)
		if !found {
			i, mappings = len(mappings), append(mappings, Mapping{Range: s.Range})
		}
		m := &mappings[i]
		m.Readable, m.Writable, m.Executable = s.flags&elf.PF_R != 0, s.flags&elf.PF_W != 0, s.flags&elf.PF_X != 0
	}
	slices.SortFunc(mappings, func(a, b Mapping) int { return cmp.Compare(a.Start, b.Start) })
	return mappings, nil
}

func (c *core) Close() error {
	c.files.close()
	data := c.data
	c.data, c.segments = nil, nil
	return host.Unmap(data)
}
