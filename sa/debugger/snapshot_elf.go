package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
)

// WriteTo writes the snapshot as an ELF core.
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) {
	notes, err := s.notes()
	if err != nil {
		return 0, err
	}
	loads := slices.DeleteFunc(slices.Clone(s.segments), func(p elf.Prog64) bool { return p.Memsz == 0 })
	count := 1 + len(loads)
	header := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_CORE), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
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
	note := elf.Prog64{Type: uint32(elf.PT_NOTE), Off: header.Phoff + uint64(count*programHeaderSize), Filesz: uint64(len(notes)), Align: 4}
	dataStart := Address(note.Off + note.Filesz).AlignUp(pageSize)
	for i := range loads {
		loads[i].Off += uint64(dataStart)
	}
	front := slices.Concat(encode(header), encode(sections), encode(note), encode(loads), notes)
	front = append(front, zeros[:int(dataStart)-len(front)]...)
	return io.Copy(w, io.MultiReader(bytes.NewReader(front), io.NewSectionReader(s.pages, 0, s.size)))
}

func (s *Snapshot) notes() ([]byte, error) {
	// Read now, since these take time and need no stopped target.
	s.note.Threads, s.note.Resources = s.process.ThreadStats(), s.process.Resources()
	description, err := json.Marshal(s.note)
	if err != nil {
		return nil, err
	}
	info := processInfo{PID: int32(s.process.pid)}
	copy(info.Name[:], s.note.Threads[ThreadID(s.process.pid)].Name)
	copy(info.Arguments[:], info.Name[:])
	notes := appendNote(nil, "CORE", elf.NT_PRPSINFO, encode(info))
	for _, thread := range s.stop.Threads {
		status := threadStatus{ID: int32(thread.ID)}
		if thread.Registers != nil {
			status.Registers = *thread.Registers
		}
		notes = appendNote(notes, "CORE", elf.NT_PRSTATUS, encode(status))
	}
	notes = appendNote(notes, "CORE", noteAuxv, s.auxv)
	notes = appendNote(notes, "CORE", noteFile, fileNote(s.note.Mappings))
	return appendNote(notes, snapshotOwner, noteSnapshot, description), nil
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
