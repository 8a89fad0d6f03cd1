package oops

import (
	"unicode/utf16"
	"unicode/utf8"

	"example.com/jvmsa/sa/types"
)

type symbol struct {
	_      types.Struct `vm:"Symbol"`
	Length uint16       `vm:"_length"`
	Body   types.Place  `vm:"_body"`
}

// SymbolBytes reads a name in the modified UTF-8 of class files.
func (u *Universe) SymbolBytes(addr Address) ([]byte, error) {
	s, err := types.Read[symbol](u.DB, addr)
	if err != nil {
		return nil, err
	}
	return u.Memory.Bytes(Address(s.Body), int(s.Length))
}

// Symbol reads a name.
func (u *Universe) Symbol(addr Address) (string, error) {
	return u.symbols.get(addr, func(addr Address) (string, error) {
		data, err := u.SymbolBytes(addr)
		return FromModifiedUTF8(data), err
	})
}

// FromModifiedUTF8 differs from a plain conversion in NUL, which takes two
// bytes, and in the characters that UTF-16 makes pairs of, which take six.
func FromModifiedUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var units []uint16
	for len(data) > 0 {
		unit, size := uint16(data[0]), 1
		switch {
		case unit>>5 == 0b110 && len(data) >= 2:
			unit, size = unit&0x1f<<6|uint16(data[1])&0x3f, 2
		case unit>>4 == 0b1110 && len(data) >= 3:
			unit, size = unit<<12|uint16(data[1])&0x3f<<6|uint16(data[2])&0x3f, 3
		case unit >= utf8.RuneSelf:
			unit = utf8.RuneError
		}
		units, data = append(units, unit), data[size:]
	}
	return string(utf16.Decode(units))
}

// vmSymbol reads one of the names that the VM itself defines.
func (u *Universe) vmSymbol(index int) (string, error) {
	table, err := types.Globals[struct {
		First types.Place `vm:"Symbol::_vm_symbols[0]|vmSymbols::_symbols[0]"`
	}](u.DB)
	if err != nil {
		return "", err
	}
	addr, err := u.Memory.Pointer(Address(table.First).Word(index))
	if err != nil {
		return "", err
	}
	return u.Symbol(addr)
}
