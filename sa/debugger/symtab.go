package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"path/filepath"

	"example.com/jvmsa/sa/internal/host"
)

const debugDirectory = "/usr/lib/debug"

// An elfFile is a file on this machine, mapped until it is closed.
type elfFile struct {
	*elf.File
	data []byte
}

func parseMapped(data []byte) (*elfFile, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		_ = host.Unmap(data) // cannot fail on a whole mapping
		return nil, err
	}
	return &elfFile{file, data}, nil
}

func (f *elfFile) close() {
	if f != nil {
		_ = host.Unmap(f.data) // cannot fail on a whole mapping
	}
}

func (f *elfFile) contents(section *elf.Section) []byte {
	if section == nil || section.Type == elf.SHT_NOBITS {
		return nil
	}
	data := f.data[min(section.Offset, uint64(len(f.data))):]
	return data[:min(section.FileSize, uint64(len(data)))]
}

// openFile opens the very file that a module was loaded from.
func (m *Module) openFile(target Target) (*elfFile, error) {
	header, err := m.memory.Bytes(m.Start, pageSize)
	if err != nil {
		return nil, err
	}
	file := openMatching(m.Mapping.File(), target.filesFor(m.Mapping), header)
	if file.err != nil {
		return nil, file.err
	}
	return parseMapped(file.data)
}

// openDebugFile looks where gdb does for the symbols that were split off a module's file. It returns nil if they are not there.
func (m *Module) openDebugFile(target Target, file *elfFile) *elfFile {
	const buildIDSection, buildIDStart = ".note.gnu.build-id", 16
	var paths []string
	id := file.contents(file.Section(buildIDSection))
	if len(id) > buildIDStart+1 {
		name := hex.EncodeToString(id[buildIDStart:])
		paths = append(paths, filepath.Join(debugDirectory, ".build-id", name[:2], name[2:]+".debug"))
	}
	link := file.contents(file.Section(".gnu_debuglink"))
	if name, dir := host.CString(link), filepath.Dir(m.Mapping.File()); len(link) > crc32.Size {
		paths = append(paths, filepath.Join(dir, name), filepath.Join(dir, ".debug", name),
			filepath.Join(debugDirectory, dir, name))
	}
	for _, path := range paths {
		for _, candidate := range append(target.filesFor(Mapping{Path: path}), path) {
			data, _ := mapPath(candidate) // then it does not parse
			debug, err := parseMapped(data)
			switch {
			case err != nil:
			case len(id) > 0 && bytes.Equal(id, debug.contents(debug.Section(buildIDSection))),
				len(id) == 0 && crc32.ChecksumIEEE(data) == binary.LittleEndian.Uint32(link[len(link)-crc32.Size:]):
				return debug
			default:
				debug.close()
			}
		}
	}
	return nil
}

// A symbolTable is read in place. File.Symbols would copy all of libjvm's
// 70,000 names, which takes longer than a thread dump.
type symbolTable struct{ entries, names []byte }

type symbolEntry []byte

func (e symbolEntry) kind() elf.SymType { return elf.ST_TYPE(e[4]) }
func (e symbolEntry) value() Address    { return Address(binary.LittleEndian.Uint64(e[8:])) }
func (e symbolEntry) size() Address     { return Address(binary.LittleEndian.Uint64(e[16:])) }

// symbols is empty for a file that is stripped, or nil.
func (f *elfFile) symbols() symbolTable {
	if f == nil {
		return symbolTable{}
	}
	section := f.SectionByType(elf.SHT_SYMTAB)
	if section == nil || int(section.Link) >= len(f.Sections) {
		return symbolTable{}
	}
	return symbolTable{f.contents(section), f.contents(f.Sections[section.Link])}
}

// dynamicSymbols needs no file. Linkers put the names right after the entries.
func (m *Module) dynamicSymbols() symbolTable {
	entries, names := m.dynamic[elf.DT_SYMTAB], m.dynamic[elf.DT_STRTAB]
	var table symbolTable
	table.entries, _ = m.memory.Bytes(entries, int(names-entries))       // then there are none
	table.names, _ = m.memory.Bytes(names, int(m.dynamic[elf.DT_STRSZ])) // then none has a name
	return table
}

func (t symbolTable) all(yield func(symbolEntry) bool) {
	for rest := t.entries; len(rest) >= symbolSize && yield(symbolEntry(rest)); {
		rest = rest[symbolSize:]
	}
}

// nameFrom returns the names from that of an entry on.
func (t symbolTable) nameFrom(e symbolEntry) []byte {
	return t.names[min(int(binary.LittleEndian.Uint32(e)), len(t.names)):]
}

// covering finds the function or variable that spans an address in the file. Of several names, the shortest is the plain one.
func (t symbolTable) covering(addr Address) (name string, start Address) {
	for e := range t.all {
		if addr-e.value() >= e.size() || e.kind() != elf.STT_FUNC && e.kind() != elf.STT_OBJECT {
			continue
		}
		if alias := host.CString(t.nameFrom(e)); name == "" || len(alias) < len(name) {
			name, start = alias, e.value()
		}
	}
	return name, start
}

// DataSymbols returns the variables whose names have a prefix, from the symbol
// table of the module's file or its separate debug file. A stripped file alone has none.
func (m *Module) DataSymbols(target Target, prefix string) (map[string]Address, error) {
	symbols := map[string]Address{}
	file, err := m.openFile(target)
	if err != nil {
		return symbols, err
	}
	defer file.close()
	table := file.symbols()
	if table.entries == nil {
		debug := m.openDebugFile(target, file)
		defer debug.close()
		table = debug.symbols()
	}
	for e := range table.all {
		if name := table.nameFrom(e); e.kind() == elf.STT_OBJECT && bytes.HasPrefix(name, []byte(prefix)) {
			symbols[host.CString(name)] = m.Bias + e.value()
		}
	}
	return symbols, nil
}
