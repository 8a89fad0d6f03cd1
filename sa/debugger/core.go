package debugger

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxSegments is over a hundred times the kernel's default limit on mappings.
	maxSegments = 1 << 23
	// manySegments in the header means that the count is in the first section header.
	manySegments = 0xffff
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
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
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
	if len(c.threads) == 0 && c.missing == 0 {
		return Errorf(NotACore, "%s is damaged: it records no threads", c.name)
	}
	return nil
}

// programHeaders does without debug/elf, which rejects a core whose section headers are cut off.
func (c *core) programHeaders() ([]elf.Prog64, error) {
	var header elf.Header64
	if _, err := binary.Decode(c.data, binary.LittleEndian, &header); err != nil || !bytes.HasPrefix(c.data, []byte(elf.ELFMAG)) {
		return nil, notACore(c.name, c.data)
	}
	kind, machine := elf.Type(header.Type), elf.Machine(header.Machine)
	if elf.Data(header.Ident[elf.EI_DATA]) == elf.ELFDATA2MSB {
		kind, machine = elf.Type(binary.BigEndian.Uint16(c.data[16:])), elf.Machine(binary.BigEndian.Uint16(c.data[18:]))
	}
	if kind != elf.ET_CORE {
		return nil, Errorf(NotACore, "%s is a program or a library, not a core; sa needs only the core, or a pid", c.name)
	}
	if machine != elf.EM_X86_64 || elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 {
		return nil, Errorf(Unsupported, "%s is a core from another architecture (%v), and sa reads x86-64 only; try that JDK's jhsdb", c.name, machine)
	}
	from := func(offset uint64) []byte { return c.data[min(offset, uint64(len(c.data))):] }
	count := int(header.Phnum)
	if count == manySegments {
		var first elf.Section64
		if _, err := binary.Decode(from(header.Shoff), binary.LittleEndian, &first); err == nil {
			count = int(first.Info)
		} else if _, err := binary.Decode(from(header.Phoff), binary.LittleEndian, new(elf.Prog64)); err == nil {
			// The kernel puts that header last, where a cut loses it. The notes start where the table ends.
			count = int((binary.LittleEndian.Uint64(from(header.Phoff)[8:]) - header.Phoff) / programHeaderSize)
		}
	}
	if count > maxSegments || count < 0 {
		return nil, Errorf(NotACore, "%s claims %d segments, and the limit is %d", c.name, count, maxSegments)
	}
	if len(from(header.Phoff)) < count*programHeaderSize {
		return nil, Errorf(NotACore, "%s is cut short within its headers; check `ulimit -c` and the free disk space", c.name)
	}
	programs := make([]elf.Prog64, count)
	_, err := binary.Decode(from(header.Phoff), binary.LittleEndian, programs)
	return programs, err
}

func notACore(name string, data []byte) error {
	head := data[:min(len(data), 1024)]
	what := "is not a core file; give a pid, or an ELF core from the kernel, gcore or `sa snapshot`"
	switch {
	case len(data) == 0:
		what = "is empty; check `ulimit -c` and the free disk space where it was written"
	case bytes.HasPrefix(head, []byte("JAVA PROFILE")):
		what = "is an HPROF heap dump, not a core; open it in VisualVM or Eclipse MAT"
	case bytes.Contains(head, []byte("Java Runtime Environment")):
		what = "is an hs_err crash log, not a core; its first lines say where the core was written"
	}
	return Errorf(NotACore, "%s %s", name, what)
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
		return nil, Errorf(NotACore, "%s, and with them its list of files; check `ulimit -c` and the free disk space", c.cutShort())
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
	return unmap(data)
}
