package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"example.com/jvmsa/sa/internal/arch/known"
)

const (
	// maxSegments is over a hundred times the kernel's default limit on mappings.
	maxSegments = 1 << 23
	// manySegments in the header means that the count is in the first section header.
	manySegments = 0xffff
)

var littleEndian64 = []byte{byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB)}

// header also finds the architecture.
func (c *core) header() (elf.Header64, error) {
	var header elf.Header64
	if _, err := binary.Decode(c.data, binary.LittleEndian, &header); err != nil ||
		!bytes.HasPrefix(c.data, []byte(elf.ELFMAG)) {
		return header, notACore(c.name, c.data)
	}
	kind, machine := elf.Type(header.Type), elf.Machine(header.Machine)
	if elf.Data(header.Ident[elf.EI_DATA]) == elf.ELFDATA2MSB {
		kind, machine = elf.Type(binary.BigEndian.Uint16(c.data[16:])), elf.Machine(binary.BigEndian.Uint16(c.data[18:]))
	}
	if kind != elf.ET_CORE {
		return header, Errorf(NotACore, "%s is a program or a library, not a core; sa needs only the core, or a pid", c.name)
	}
	if c.arch = known.For(machine); c.arch == nil || !bytes.HasPrefix(header.Ident[elf.EI_CLASS:], littleEndian64) {
		return header, Errorf(Unsupported,
			"%s is a core from another architecture (%v), and sa reads x86-64 and arm64 only; try that JDK's jhsdb",
			c.name, machine)
	}
	return header, nil
}

// programHeaders does without debug/elf, which rejects a core whose section headers are cut off.
func (c *core) programHeaders() ([]elf.Prog64, error) {
	header, err := c.header()
	if err != nil {
		return nil, err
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
	_, err = binary.Decode(from(header.Phoff), binary.LittleEndian, programs)
	return programs, err
}

func notACore(name string, data []byte) error {
	head := data[:min(len(data), 1024)]
	what := "is not a core file; give a pid, an ELF core, an HPROF heap dump, a thread dump or an hs_err log"
	switch {
	case len(data) == 0:
		what = "is empty; check `ulimit -c` and the free disk space where it was written"
	case bytes.HasPrefix(head, []byte("JAVA PROFILE")):
		what = "is an HPROF heap dump, not a core"
	case bytes.Contains(head[:min(len(head), 32)], []byte("portable heap dump")):
		what = "is a heap dump of OpenJ9, which sa does not read"
	case bytes.Contains(head, []byte("Java Runtime Environment")):
		what = "is an hs_err crash log, not a core"
	case len(head) > 8 && bytes.Count(head, []byte{0})*3 > len(head) && (head[0] == 0) != (head[1] == 0) &&
		(head[6] == 0) != (head[7] == 0):
		what = "seems to be UTF-16 without a byte order mark; convert it, as with `iconv -f UTF-16LE`"
	}
	return Errorf(NotACore, "%s %s", name, what)
}
