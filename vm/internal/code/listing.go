package code

import (
	"iter"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/x86"
)

// A Line is one instruction of a listing.
type Line struct {
	Address uintptr
	Text    string
	Site    *layout.Site // at its end, or nil
}

// Listing disassembles the code.
func (m *Method) Listing() iter.Seq[Line] {
	names := map[uintptr]string{}
	for _, stub := range InstalledStubs() {
		names[uintptr(stub.Start)] = stub.Name
	}
	return func(yield func(Line) bool) {
		sites := m.sites()
		for at := m.Start; at < m.End; {
			text, size := x86.Disassemble(at.Bytes(int(m.End-at)), uintptr(at), names)
			line := Line{Address: uintptr(at), Text: text}
			at = at.Plus(size)
			if len(sites) > 0 && m.Start.Plus(int(sites[0].Offset)) == at {
				line.Site, sites = &sites[0], sites[1:]
			}
			if !yield(line) {
				return
			}
		}
	}
}
