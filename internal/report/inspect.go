package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/jvmsa/sa"
)

// Inspection prints a value, with what was opened of it indented below.
func Inspection(p *Printer, inspection *sa.Inspection) { p.value("", "", inspection.Value) }

func (p *Printer) value(indent styled, label string, v sa.Value) {
	p.Printf("%s%s%s", indent, label, valueLine(v))
	if v.Address != 0 && (v.Text == nil || indent == "") {
		p.Printf(" %s", p.paint(faint, fmt.Sprintf("at %v, %s", v.Address, plural(v.Size, "byte"))))
	}
	p.Printf("\n")
	indent += "  "
	for _, field := range v.Fields {
		if field.Static {
			field.Name = "static " + field.Name
		}
		p.value(indent, field.Name+" = ", field.Value)
	}
	for i, element := range v.Elements {
		p.value(indent, fmt.Sprintf("[%d] = ", i), element)
	}
	for _, entry := range v.Entries {
		key := entry.Key.Address.String()
		if entry.Key.Text != nil || entry.Key.Address == 0 {
			key = valueLine(entry.Key)
		}
		p.value(indent, "["+key+"] = ", entry.Value)
	}
	if v.Cut && v.Text == nil {
		p.Printf("%s%s\n", indent, p.paint(faint, "… --limit shows more"))
	}
	p.gap(indent, v.Gap)
}

// valueLine formats a value on one line.
func valueLine(v sa.Value) string {
	switch {
	case v.Text == nil && v.Length != nil:
		return fmt.Sprintf("%s of %d", SourceName(v.Type), *v.Length)
	case v.Text == nil:
		return v.Type
	case v.Type == "java.lang.String" && v.Cut:
		return strconv.Quote(*v.Text) + "…"
	case v.Type == "java.lang.String":
		return strconv.Quote(*v.Text)
	case v.Type == "java.lang.Class":
		return "class " + *v.Text
	}
	return *v.Text
}

var primitiveNames = map[string]string{
	"Z": "boolean", "C": "char", "F": "float", "D": "double", "B": "byte", "S": "short", "I": "int", "J": "long",
}

// SourceName spells an array type as Java source does.
func SourceName(class string) string {
	element := strings.TrimLeft(class, "[")
	brackets := strings.Repeat("[]", len(class)-len(element))
	if brackets == "" {
		return class
	}
	return cmp.Or(primitiveNames[element], strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")) + brackets
}
