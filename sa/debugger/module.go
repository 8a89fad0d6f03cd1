package debugger

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

const (
	programHeaderSize = 56
	symbolSize        = 24
	// maxHashChain ends a lookup in a damaged table.
	maxHashChain = 1 << 16
)

// A Module is a program or shared library, read from where the target has it
// loaded. So it needs no file, which may be deleted, replaced or far away.
type Module struct {
	// Mapping is the one that holds the ELF header.
	Mapping Mapping
	// Range spans all the module's segments.
	Range
	// Bias is what to add to an address in the file.
	Bias Address
	// Machine is the architecture that it was built for.
	Machine elf.Machine

	memory   *Memory
	programs []elf.Prog64
	dynamic  map[elf.DynTag]Address
}

// OpenModule reads the headers of the ELF file at the start of a mapping.
func OpenModule(memory *Memory, m Mapping) (*Module, error) {
	var header elf.Header64
	if err := decodeAt(memory, m.Start, &header); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(header.Ident[:], []byte(elf.ELFMAG)) {
		return nil, Errorf(Corrupt, "%s has no ELF header", m.Path)
	}
	programs := make([]elf.Prog64, header.Phnum)
	if err := decodeAt(memory, m.Start+Address(header.Phoff), programs); err != nil {
		return nil, err
	}
	module := &Module{
		Mapping: m, Range: m.Range, Machine: elf.Machine(header.Machine), memory: memory,
		programs: programs, dynamic: map[elf.DynTag]Address{},
	}
	for _, p := range programs {
		if elf.ProgType(p.Type) == elf.PT_LOAD {
			if p.Off == 0 {
				module.Bias = m.Start - Address(p.Vaddr)
			}
			module.End = max(module.End, module.Bias+Address(p.Vaddr+p.Memsz))
		}
	}
	return module, module.readDynamic()
}

// segment returns where the first segment of a type is loaded. It is empty if there is none.
func (m *Module) segment(kind elf.ProgType) Range {
	for _, p := range m.programs {
		if elf.ProgType(p.Type) == kind {
			return Range{m.Bias + Address(p.Vaddr), m.Bias + Address(p.Vaddr+p.Memsz)}
		}
	}
	return Range{}
}

func (m *Module) readDynamic() error {
	section := m.segment(elf.PT_DYNAMIC)
	words, err := m.memory.Pointers(section.Start, section.Size()/WordSize)
	for ; len(words) >= 2 && elf.DynTag(words[0]) != elf.DT_NULL; words = words[2:] {
		tag, value := elf.DynTag(words[0]), words[1]
		// All that are used but the size are addresses, which glibc relocates in place, and musl does not.
		if tag != elf.DT_STRSZ && tag != elf.DT_DEBUG && !m.Contains(value) {
			value += m.Bias
		}
		m.dynamic[tag] = value
	}
	return err
}

func decodeAt[T any](memory *Memory, addr Address, into T) error {
	data, err := memory.Bytes(addr, binary.Size(into))
	if err == nil {
		_, err = binary.Decode(data, binary.LittleEndian, into)
	}
	return err
}

// Lookup finds a dynamic symbol. Its error is of kind NotFound if the module does not define it.
func (m *Module) Lookup(name string) (Address, error) {
	candidates := m.sysvChain
	if m.dynamic[elf.DT_GNU_HASH] != 0 {
		candidates = m.gnuChain
	}
	indexes, err := candidates(name)
	if err != nil {
		return 0, err
	}
	for _, index := range indexes {
		var symbol elf.Sym64
		if err := decodeAt(m.memory, m.dynamic[elf.DT_SYMTAB].Plus(index*symbolSize), &symbol); err != nil {
			return 0, err
		}
		found, err := m.memory.CString(m.dynamic[elf.DT_STRTAB] + Address(symbol.Name))
		if err != nil {
			return 0, err
		}
		if found == name && elf.SectionIndex(symbol.Shndx) != elf.SHN_UNDEF {
			return m.Bias + Address(symbol.Value), nil
		}
	}
	return 0, Errorf(NotFound, "%s does not export %s", m.Mapping.File(), name)
}

// gnuChain returns the indexes of the symbols in a name's bucket.
func (m *Module) gnuChain(name string) ([]int, error) {
	table := m.dynamic[elf.DT_GNU_HASH]
	var header struct{ Buckets, FirstSymbol, BloomWords, _ uint32 }
	if err := decodeAt(m.memory, table, &header); err != nil || header.Buckets == 0 {
		return nil, err
	}
	hash := uint32(5381)
	for _, c := range []byte(name) {
		hash = hash*33 + uint32(c)
	}
	buckets := table.Plus(binary.Size(header)).Word(int(header.BloomWords))
	chains := buckets.Plus(4 * (int(header.Buckets) - int(header.FirstSymbol)))
	index, err := m.memory.Int(buckets.Plus(4*int(hash%header.Buckets)), 4)
	var indexes []int
	for last := index == 0; !last && err == nil && len(indexes) < maxHashChain; index++ {
		var entry int
		entry, err = m.memory.Int(chains.Plus(4*index), 4)
		indexes, last = append(indexes, index), entry&1 != 0
	}
	return indexes, err
}

// sysvChain is gnuChain for the older table.
func (m *Module) sysvChain(name string) ([]int, error) {
	table := m.dynamic[elf.DT_HASH]
	if table == 0 {
		return nil, nil
	}
	buckets, err := m.memory.Int(table, 4)
	if err != nil || buckets <= 0 {
		return nil, err
	}
	var hash uint32
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	var indexes []int
	index, err := m.memory.Int(table.Plus(8+4*(int(hash)%buckets)), 4)
	for ; index != 0 && err == nil &&
		len(indexes) < maxHashChain; index, err = m.memory.Int(table.Plus(8+4*(buckets+index)), 4) {
		indexes = append(indexes, index)
	}
	return indexes, err
}
