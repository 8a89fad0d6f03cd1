package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// withFile lends the contents of the very file that a module was loaded from.
func (m *Module) withFile(target Target, use func(data []byte) error) error {
	header, err := m.memory.Bytes(m.Start, pageSize)
	if err != nil {
		return err
	}
	file := openMatching(m.Mapping.File(), target.filesFor(m.Mapping), header)
	if file.err != nil {
		return file.err
	}
	defer unmap(file.data) //nolint:errcheck // cannot fail on a whole mapping
	return use(file.data)
}

// DataSymbols returns the variables whose names have a prefix, from the symbol
// table of the module's file. A stripped file has none.
func (m *Module) DataSymbols(target Target, prefix string) (map[string]Address, error) {
	symbols := map[string]Address{}
	err := m.withFile(target, func(data []byte) error {
		file, err := elf.NewFile(bytes.NewReader(data))
		if err != nil {
			return err
		}
		section := file.SectionByType(elf.SHT_SYMTAB)
		if section == nil || int(section.Link) >= len(file.Sections) {
			return nil
		}
		// File.Symbols would copy all of libjvm's 70,000 names, which takes longer than a thread dump.
		table, names := contents(data, section), contents(data, file.Sections[section.Link])
		for ; len(table) >= symbolSize; table = table[symbolSize:] {
			name := names[min(int(binary.LittleEndian.Uint32(table)), len(names)):]
			if elf.ST_TYPE(table[4]) == elf.STT_OBJECT && bytes.HasPrefix(name, []byte(prefix)) {
				symbols[unix.ByteSliceToString(name)] = m.Bias + Address(binary.LittleEndian.Uint64(table[8:]))
			}
		}
		return nil
	})
	return symbols, err
}

func contents(data []byte, section *elf.Section) []byte {
	data = data[min(section.Offset, uint64(len(data))):]
	return data[:min(section.FileSize, uint64(len(data)))]
}
