package classfile

import (
	"strings"
	"testing"
)

func TestRenumberChangesIndexesAlone(t *testing.T) {
	// Each annotation has an enum, and an array that holds an int and an annotation. An x is an index.
	const annotation = "\x00x\x00\x02" + "\x00xe\x00x\x00x" + "\x00x[\x00\x02I\x00x@\x00x\x00\x00"
	for form, attribute := range map[AnnotationForm]string{
		DeclarationForm: "\x00\x02" + annotation + annotation,
		ParameterForm:   "\x02\x00\x00\x00\x01" + annotation,
		TypeForm:        "\x00\x02\x11\x01\x02\x01\x03\x00" + annotation + "\x13\x00" + annotation,
		DefaultForm:     "@" + annotation,
	} {
		next := func(i Index) Index { return i + 1 }
		if got := string(Renumber([]byte(attribute), form, next)); got != strings.ReplaceAll(attribute, "x", "y") {
			t.Errorf("form %d: got %q", form, got)
		}
		for length := range len(attribute) {
			if got := Renumber([]byte(attribute[:length]), form, next); len(got) != length {
				t.Errorf("form %d, cut to %d: got %q", form, length, got)
			}
		}
	}
}
