package sa

import (
	"fmt"
	"path/filepath"
)

// inLibrary falls back on the VM's tables, which name its globals where a stripped library does not.
func (l *locator) inLibrary(addr Address) *Place {
	frame := l.unwinder.Describe(addr)
	if vm := l.db.Module(); frame.Library == "" && vm.Contains(addr) {
		// Variables that start as zero lie past the end of the file.
		frame.Library, frame.Offset = vm.Mapping.File(), int(addr-vm.Bias)
	}
	if frame.Library == "" {
		return nil
	}
	place := &Place{Kind: InSymbol, Start: addr.Plus(-frame.Offset), Name: frame.Symbol, File: frame.Library}
	if frame.Symbol == "" {
		place.Name, place.Start = l.globals()[addr], addr
	}
	if place.Name == "" {
		return &Place{Kind: InMapping, Start: addr.Plus(-frame.Offset), File: frame.Library, Summary: frame.String()}
	}
	place.Summary = fmt.Sprintf("%s in %s", offsetFrom(place.Name, place.Start, addr), filepath.Base(frame.Library))
	return place
}

func (l *locator) staticFields() map[Address]string {
	names := map[Address]string{}
	for _, vmType := range l.db.Types() {
		for _, field := range vmType.Fields {
			if field.Static && names[field.Address] == "" {
				names[field.Address] = vmType.Name + "::" + field.Name
			}
		}
	}
	return names
}
