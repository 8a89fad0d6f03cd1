package report

import (
	"example.com/jvmsa/sa"
)

// Listing prints each method's code, with the source line where that changes.
func Listing(p *Printer, listing *sa.Listing) {
	p.Printf("class %s\n", listing.Class)
	for _, method := range listing.Methods {
		p.Printf("\n%s\n", p.paint(bold, method.Name+method.Descriptor))
		t, line := newTable("", ">", "", "", ""), 0
		for _, in := range method.Code {
			label := ""
			if in.Line != line {
				line, label = in.Line, "line "+orDash(in.Line)
			}
			t.row("  "+label, in.BCI, in.Op, in.Operands, in.Constant)
		}
		t.print(p)
		p.gap("  ", method.Gap)
	}
}
