package debugger

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"io"
	"runtime"
	"slices"

	"example.com/jvmsa/sa/internal/arch"
	"example.com/jvmsa/sa/internal/arch/known"
)

// WriteTo writes the snapshot as an ELF core.
func (s *Snapshot) WriteTo(w io.Writer) (written int64, err error) {
	defer runtime.KeepAlive(s)
	notes, err := s.copy.notes(s.Kernel)
	if err != nil {
		return 0, err
	}
	loads, contents := s.copy.loads()
	count := 1 + len(loads)
	header := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_CORE), Machine: uint16(known.Host().Machine), Version: uint32(elf.EV_CURRENT),
		Phentsize: programHeaderSize, Phnum: uint16(min(count, manySegments)),
	}
	header.Ehsize = uint16(binary.Size(header))
	header.Phoff = uint64(header.Ehsize)
	var sections []elf.Section64
	if count >= manySegments {
		sections = []elf.Section64{{Size: 1, Info: uint32(count)}}
		header.Shoff, header.Shnum, header.Shentsize = header.Phoff, 1, uint16(binary.Size(sections))
		header.Phoff += uint64(header.Shentsize)
	}
	note := elf.Prog64{
		Type: uint32(elf.PT_NOTE), Off: header.Phoff + uint64(count*programHeaderSize), Filesz: uint64(len(notes)), Align: 4,
	}
	dataStart := Address(note.Off + note.Filesz).AlignUp(pageSize)
	for i := range loads {
		loads[i].Off += uint64(dataStart)
	}
	front := slices.Concat(encode(header), encode(sections), encode(note), encode(loads), notes)
	front = append(front, zeros[:int(dataStart)-len(front)]...)
	block := make([]byte, blockSize)
	for _, part := range append([]io.Reader{bytes.NewReader(front)}, contents...) {
		// Hiding the writer's own ways to copy keeps it to large blocks.
		n, err := io.CopyBuffer(struct{ io.Writer }{w}, part, block)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// loads returns a segment for each extent, and the data that their offsets count in. Views of one memory share theirs.
func (c *Copy) loads() (loads []elf.Prog64, contents []io.Reader) {
	type place struct{ offset, size int }
	offsets, size := map[place]uint64{}, uint64(0)
	for _, e := range c.extents {
		offset, shared := offsets[place{e.offset, e.stored}]
		if !shared {
			offset = size
			offsets[place{e.offset, e.stored}] = offset
			contents = append(contents, io.NewSectionReader(c.store, int64(e.offset), int64(e.stored)))
			size += uint64(e.stored)
		}
		flags := elf.PF_R
		if e.mapping.Writable {
			flags |= elf.PF_W
		}
		if e.mapping.Executable {
			flags |= elf.PF_X
		}
		loads = append(loads, elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(flags), Align: pageSize,
			Off: offset, Filesz: uint64(e.stored), Vaddr: uint64(e.Start), Memsz: uint64(e.Size()),
		})
	}
	return loads, contents
}

func (c *Copy) notes(kernel *Kernel) ([]byte, error) {
	note := snapshotNote{Version: snapshotVersion, Time: c.taken, Mappings: c.mappings, Caveats: c.stop.Caveats}
	// Read now, since these take time and need no stopped target.
	note.Threads, note.Resources = c.process.ThreadStats(), c.process.Resources()
	if note.Kernel = kernel; kernel != nil {
		kernel.Neighbours = c.process.neighbours()
	}
	description, err := json.Marshal(note)
	if err != nil {
		return nil, err
	}
	info := processInfo{PID: int32(c.process.pid)}
	copy(info.Name[:], note.Threads[ThreadID(c.process.pid)].Name)
	copy(info.Arguments[:], info.Name[:])
	notes := appendNote(nil, "CORE", elf.NT_PRPSINFO, encode(info))
	for _, thread := range c.stop.Threads {
		notes = appendThread(notes, thread)
	}
	notes = appendNote(notes, "CORE", noteAuxv, c.auxv)
	notes = appendNote(notes, "CORE", noteFile, fileNote(note.Mappings))
	return appendNote(notes, snapshotOwner, noteSnapshot, description), nil
}

// appendThread writes zeros for the registers of one that did not stop.
func appendThread(notes []byte, thread Thread) []byte {
	registers := cmp.Or((*arch.Registers)(thread.CPU()), known.Host().At(0, 0, 0))
	status := slices.Concat(encode(threadStatus{ID: int32(thread.ID)}), registers.Status(), zeros[:WordSize])
	notes = appendNote(notes, "CORE", elf.NT_PRSTATUS, status)
	for _, note := range registers.Arch().Notes {
		notes = appendNote(notes, "LINUX", note.Type, registers.Note(note))
	}
	return notes
}

func fileNote(mappings []Mapping) []byte {
	var entries []fileEntry
	var names []byte
	for _, m := range mappings {
		if m.File() != "" {
			entries = append(entries, fileEntry{m.Range, uint64(m.Offset / pageSize)})
			names = append(append(names, m.Path...), 0)
		}
	}
	return slices.Concat(encode([]uint64{uint64(len(entries)), pageSize}), encode(entries), names)
}

func appendNote(notes []byte, owner string, kind elf.NType, body []byte) []byte {
	notes = append(notes, encode([]uint32{uint32(len(owner) + 1), uint32(len(body)), uint32(kind)})...)
	for _, part := range [][]byte{[]byte(owner + "\x00"), body} {
		notes = append(append(notes, part...), zeros[:-len(part)&3]...)
	}
	return notes
}

func encode[T any](value T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // fails only for a type without a fixed size
	return data
}
