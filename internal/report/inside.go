package report

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/jvmsa/sa"
)

// Places prints what each address is.
func Places(p *Printer, list *sa.PlaceList) {
	for _, place := range list.Places {
		p.Printf("%v: %s\n", place.Address, place.Summary)
		for i := range place.Frames {
			p.Printf("\tat %s\n", place.Frames[i].String())
		}
	}
}

func pointsTo(place *sa.Place) string {
	if place == nil {
		return ""
	}
	return place.Summary
}

// Words prints a line for each word, with what it points to.
func Words(p *Printer, list *sa.WordList) {
	for _, word := range list.Words {
		p.Printf("%s\n", strings.TrimSpace(fmt.Sprintf("%v: %v  %s", word.Address, word.Value, pointsTo(word.Points))))
	}
}

// Bytes prints memory as hexdump -C does.
func Bytes(p *Printer, block *sa.Block) {
	const perLine, offsetWidth = 16, 8
	at := block.Address
	for line := range strings.Lines(hex.Dump(block.Bytes)) {
		p.Printf("%v:%s\n", at, strings.TrimSuffix(line[offsetWidth+1:], "\n"))
		at = at.Plus(perLine)
	}
}

// Disassembly prints machine code, and marks the instruction that was asked for.
func Disassembly(p *Printer, listing *sa.Disassembly) {
	p.Printf("%s\n", p.paint(bold, listing.Place.Summary))
	for _, inst := range listing.Instructions {
		mark := "  "
		if inst.Address == listing.Place.Address {
			mark = "=>"
		}
		if p.Printf("%s %v: %-22s %s", mark, inst.Address, inst.Bytes, inst.Text); inst.Target != nil {
			p.Printf("%s", p.paint(faint, "  ; "+inst.Target.Summary))
		}
		p.Printf("\n")
		for i := range inst.Frames {
			p.Printf("%46s%s\n", "",
				p.paint(faint, fmt.Sprintf("; at %s, bci %d", inst.Frames[i].String(), inst.Frames[i].BCI)))
		}
	}
}

// Structure prints a C++ object's fields, with their values.
func Structure(p *Printer, s *sa.Structure) {
	if s.Address == 0 {
		p.Printf("%s\n", p.paint(bold, "Static fields of "+s.Type))
	} else {
		p.Printf("%s at %v\n", p.paint(bold, s.Type), s.Address)
	}
	t := newTable("", ">", "", "", "")
	for _, member := range s.Members {
		place, value := fmt.Sprintf("+%d", member.Address-s.Address), member.Value
		if s.Address == 0 {
			place = member.Address.String()
		}
		if member.Text != "" {
			value += fmt.Sprintf("  %q", member.Text)
		} else {
			value += "  " + pointsTo(member.Points)
		}
		t.row("", place, member.Name, member.Type, value)
	}
	t.print(p)
}

// TypeNames prints a line for each type.
func TypeNames(p *Printer, list *sa.TypeList) {
	t := newTable(">SIZE", ">FIELDS", "TYPE", "SUPERCLASS")
	for _, vmType := range list.Types {
		t.row(vmType.Size, len(vmType.Fields), vmType.Name, vmType.Super)
	}
	t.print(p)
}

// Types prints types with their fields, and then the constants.
func Types(p *Printer, list *sa.TypeList) {
	for _, vmType := range list.Types {
		title := vmType.Name
		if vmType.Super != "" {
			title += " : " + vmType.Super
		}
		p.Printf("%s (%s)\n", p.paint(bold, title), plural(vmType.Size, "byte"))
		t := newTable("", ">", "", "")
		for _, field := range vmType.Fields {
			place := fmt.Sprintf("+%d", field.Offset)
			if field.Static {
				place = "static at " + field.Address.String()
			}
			t.row("", place, field.Name, field.Type)
		}
		t.print(p)
	}
	for _, name := range slices.Sorted(maps.Keys(list.Constants)) {
		p.Printf("%s = %d\n", name, list.Constants[name])
	}
}
