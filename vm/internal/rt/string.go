package rt

import (
	"maps"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

const utf16Coder = 1

// NewString makes a java.lang.String from modified UTF-8.
func (t *Thread) NewString(text string) Ref {
	if classfile.IsASCII(text) {
		return t.wrapString(t.NewBytes([]byte(text)), 0)
	}
	return t.NewStringUTF16(classfile.AppendUTF16(nil, text))
}

// NewStringUTF16 makes a java.lang.String from code units.
func (t *Thread) NewStringUTF16(units []uint16) Ref {
	if slices.ContainsFunc(units, func(unit uint16) bool { return unit > 0xff }) {
		value := t.NewArray(t.VM.Known.ByteArray, 2*len(units))
		copy(layout.SliceAt[uint16](value.Oop().Field(layout.ElementsOffset), len(units)), units)
		return t.wrapString(value, utf16Coder)
	}
	value := t.NewArray(t.VM.Known.ByteArray, len(units))
	for i, unit := range units {
		Elements[byte](value)[i] = byte(unit)
	}
	return t.wrapString(value, 0)
}

// wrapString returns the string in the handle that held its bytes.
func (t *Thread) wrapString(value Ref, coder int8) Ref {
	known := &t.VM.Known
	o := t.Allocate(known.String.Klass, known.String.Klass.InstanceSize())
	heap.Store(o.Field(known.StringValue.Offset), value.Oop())
	*o.Field(known.StringCoder.Offset).I8() = coder
	*value.Slot().Oop() = o
	return value
}

// stringContent views a string as Latin-1 or as UTF-16.
func stringContent(s Ref) (latin1 []byte, units []uint16) {
	value := s.Oop().Ref(layout.Shared.StringValueOffset)
	if *s.Oop().Field(layout.Shared.StringCoderOffset).I8() == utf16Coder {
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

// A stringTable holds the interned strings weakly.
type stringTable struct {
	mu     sync.Mutex
	slots  thread.Storage
	byText map[string]Ref
	// live is the size of the table after the last purge.
	live int
}

// intern returns the table's string, which is candidate if it had none.
func (s *stringTable) intern(text string, candidate layout.Oop) layout.Oop {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := s.byText[text]
	switch {
	case entry.Oop() != 0 || candidate == 0:
		return entry.Oop()
	case entry == Null:
		s.byText[text] = Ref(s.slots.New(candidate))
	default:
		*entry.Slot().Oop() = candidate
	}
	return candidate
}

// purge forgets the strings that have died. After a young collection it waits
// until there may be enough of them to pay for the search.
func (s *stringTable) purge(afterFull bool) {
	if !afterFull && len(s.byText) <= 2*s.live {
		return
	}
	maps.DeleteFunc(s.byText, func(_ string, entry Ref) bool {
		dead := entry.Oop() == 0
		if dead {
			s.slots.Delete(entry.Slot())
		}
		return dead
	})
	s.live = len(s.byText)
}

// Intern returns the canonical string with a text.
func (t *Thread) Intern(text string) Ref {
	if o := t.VM.strings.intern(text, 0); o != 0 {
		return t.Local(o)
	}
	return t.InternString(t.NewString(text))
}

// InternString is String.intern.
func (t *Thread) InternString(s Ref) Ref { return t.Local(t.VM.strings.intern(StringOf(s), s.Oop())) }

func (s *stringTable) init() {
	s.slots.Blocks, s.byText = &layout.Shared.InternedStrings, map[string]Ref{}
}
