package oops

import (
	"example.com/jvmsa/sa/types"
)

// A ConstantPool is a class's pool as the VM keeps it: a word for each entry, with the tags apart.
type ConstantPool struct {
	_          types.Struct `vm:"ConstantPool"`
	Holder     Address      `vm:"_pool_holder"`
	Length     int          `vm:"_length"`
	Cache      Address      `vm:"_cache,optional"`
	SourceFile int          `vm:"_source_file_name_index,optional"`
	HeaderSize int          `vm:"sizeof ConstantPool"`

	Address Address
	u       *Universe
}

func (u *Universe) constantPool(addr Address) (*ConstantPool, error) {
	pool, err := types.Read[ConstantPool](u.DB, addr)
	pool.Address, pool.u = addr, u
	return &pool, err
}

// Entry reads the word of an entry.
func (p *ConstantPool) Entry(index int) (Address, error) {
	if index <= 0 || index >= p.Length {
		return 0, corrupt("the constant pool at %v has no entry %d", p.Address, index)
	}
	return p.u.Memory.Pointer(p.Address.Plus(p.HeaderSize).Word(index))
}

// Text reads a Utf8 entry.
func (p *ConstantPool) Text(index int) (string, error) {
	symbol, err := p.Entry(index)
	if err != nil {
		return "", err
	}
	return p.u.Symbol(symbol)
}

// MemberName reads the name from an entry that refers to a field or a method.
func (p *ConstantPool) MemberName(index int) (string, error) { return p.memberText(index, 0) }

// MemberDescriptor reads the descriptor from an entry that refers to a field, a method or a call site.
func (p *ConstantPool) MemberDescriptor(index int) (string, error) { return p.memberText(index, 16) }

func (p *ConstantPool) memberText(index, shift int) (string, error) {
	member, err := p.Entry(index)
	if err != nil {
		return "", err
	}
	nameAndType, err := p.Entry(int(uint16(member >> 16)))
	if err != nil {
		return "", err
	}
	return p.Text(int(uint16(nameAndType >> shift)))
}

// Tags returns the VM's tag for each entry, which for a class or a string also says whether it is resolved.
func (p *ConstantPool) Tags() ([]byte, error) {
	raw, err := types.Read[struct {
		Tags Address `vm:"ConstantPool::_tags"`
	}](p.u.DB, p.Address)
	if err != nil {
		return nil, err
	}
	return p.u.metaArray(raw.Tags, 1)
}

// BootstrapMethods returns how many there are, and their entries as a class file has them.
func (p *ConstantPool) BootstrapMethods() (count int, entries []uint16, err error) {
	raw, err := types.Read[struct {
		_       types.Struct `vm:"ConstantPool"`
		Entries Address      `vm:"_bsm_entries._bootstrap_methods|_operands"`
		Offsets Address      `vm:"_bsm_entries._offsets,optional"`
	}](p.u.DB, p.Address)
	if err != nil {
		return 0, nil, err
	}
	if entries, err = p.u.shortArray(raw.Entries); len(entries) < 2 {
		return 0, nil, err
	}
	// The offsets have had an array of their own since JDK-8367656.
	if p.u.DB.Has("ConstantPool::_bsm_entries") {
		count, err = p.u.Memory.Int(raw.Offsets, 4)
		return count, entries, err
	}
	// The first offset, in two halves, is the length of the table of offsets.
	first := min(int(entries[0])|int(entries[1])<<16, len(entries))
	return first / 2, entries[first:], nil
}
