package obj

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/layout"
)

const UTF16Coder = 1

// stringContent views a string as Latin-1 or as UTF-16.
func stringContent(s Ref) (latin1 []byte, units []uint16) {
	value := s.Oop().Ref(layout.Shared.StringValueOffset)
	if *s.Oop().Field(layout.Shared.StringCoderOffset).I8() == UTF16Coder {
		return nil, layout.SliceAt[uint16](value.Field(layout.ElementsOffset), int(value.Length())/2)
	}
	return value.Field(layout.ElementsOffset).Bytes(int(value.Length())), nil
}

// StringOf returns a string's text in modified UTF-8, and "" for Null.
func StringOf(s Ref) string {
	if s.Oop() == 0 {
		return ""
	}
	latin1, units := stringContent(s)
	if text := string(latin1); units == nil && classfile.IsASCII(text) {
		return text
	}
	return string(classfile.AppendModifiedUTF8(classfile.AppendModifiedUTF8(nil, latin1), units))
}

// StringLength is String.length.
func StringLength(s Ref) int {
	latin1, units := stringContent(s)
	return len(latin1) + len(units)
}

// UTF16Of returns a copy of a range of a string's code units.
func UTF16Of(s Ref, start, end int) []uint16 {
	latin1, units := stringContent(s)
	if units != nil {
		return slices.Clone(units[start:end])
	}
	units = make([]uint16, end-start)
	for i, unit := range latin1[start:end] {
		units[i] = uint16(unit)
	}
	return units
}

// TextOf is StringOf in ordinary UTF-8.
func TextOf(s Ref) string { return classfile.ToUTF8(StringOf(s)) }
