package classfile

import "unicode/utf16"

// Modified UTF-8 encodes UTF-16 code units one by one, and NUL in two bytes.

// AppendUTF16 decodes modified UTF-8. A byte that starts no sequence stands for
// itself, which is how JNI treats bad input.
func AppendUTF16(dst []uint16, s string) []uint16 {
	for s != "" {
		unit, size := decodeUnit(s)
		dst, s = append(dst, unit), s[size:]
	}
	return dst
}

func decodeUnit(s string) (unit uint16, size int) {
	continues := func(i int) bool { return i < len(s) && s[i]&0xc0 == 0x80 }
	switch first := s[0]; {
	case first&0xe0 == 0xc0 && continues(1):
		return uint16(first&0x1f)<<6 | uint16(s[1]&0x3f), 2
	case first&0xf0 == 0xe0 && continues(1) && continues(2):
		return uint16(first&0x0f)<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return uint16(first), 1
	}
}

// AppendModifiedUTF8 encodes UTF-16 or Latin-1 code units.
func AppendModifiedUTF8[Unit uint8 | uint16](dst []byte, units []Unit) []byte {
	for _, unit := range units {
		switch u := uint16(unit); unitSize(u) {
		case 1:
			dst = append(dst, byte(u))
		case 2:
			dst = append(dst, 0xc0|byte(u>>6), 0x80|byte(u&0x3f))
		default:
			dst = append(dst, 0xe0|byte(u>>12), 0x80|byte(u>>6&0x3f), 0x80|byte(u&0x3f))
		}
	}
	return dst
}

func unitSize(unit uint16) int {
	switch {
	case unit != 0 && unit < 0x80:
		return 1
	case unit < 0x800:
		return 2
	}
	return 3
}

// IsASCII reports whether s is the same in UTF-8, modified UTF-8 and Latin-1.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i]-1 >= 0x7f {
			return false
		}
	}
	return true
}

// ToUTF8 converts from modified UTF-8. A lone surrogate becomes U+FFFD.
func ToUTF8(modified string) string {
	if IsASCII(modified) {
		return modified
	}
	return string(utf16.Decode(AppendUTF16(nil, modified)))
}

// FromUTF8 converts to modified UTF-8.
func FromUTF8(s string) string {
	if IsASCII(s) {
		return s
	}
	return string(AppendModifiedUTF8(nil, utf16.Encode([]rune(s))))
}

// validModifiedUTF8 checks an encoding. Compilers before Java 4 wrote overlong forms.
func validModifiedUTF8(s string, allowOverlong bool) bool {
	if IsASCII(s) {
		return true
	}
	for s != "" {
		unit, size := decodeUnit(s)
		if size != unitSize(unit) && (size == 1 || !allowOverlong) {
			return false
		}
		s = s[size:]
	}
	return true
}
