package debuggee

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A heap dump has no methods, but a client needs one for each frame. This file makes them out of the frames.

// A recordedPlace is where some frames are. Its position among its method's places serves as a bytecode index.
type recordedPlace struct {
	file string
	line int
	// objects counts those that such a frame holds. They are its variables.
	objects int
}

// recordedLocation adds to the methods of a class, so every stack must pass through it before a client asks for those.
func (d *Debuggee) recordedLocation(f runtime.Frame) (location, error) {
	t := d.types.byName[f.Class]
	if t == nil {
		return location{}, fmt.Errorf("the heap dump does not have the class %s", f.Class)
	}
	m := d.declared(t, f.Method, f.Descriptor)
	if m == nil {
		m = &method{name: f.Method, descriptor: f.Descriptor}
		if t.addMethod(m); f.Kind == runtime.Native {
			m.access = oops.AccNative
		}
	}
	place := recordedPlace{f.File, f.Line, len(f.Objects())}
	if !slices.Contains(m.places, place) {
		m.places = append(m.places, place)
	}
	return location{t, m, slices.Index(m.places, place)}, nil
}

func (m *method) recordedLines() (lines []oops.LineEntry) {
	for index, place := range m.places {
		if place.line > 0 {
			lines = append(lines, oops.LineEntry{BCI: index, Line: place.line})
		}
	}
	return lines
}

func (m *method) recordedVariables() (variables []variable) {
	for index, place := range m.places {
		for slot := range place.objects {
			variables = append(variables, variable{
				start: index, length: 1, slot: slot, name: fmt.Sprint("object", slot), descriptor: descriptorOf(oops.Reference),
			})
		}
	}
	return variables
}

func (d *Debuggee) recordedSourceFile(t *javaType) string {
	if len(t.methods) == 0 {
		return ""
	}
	return t.methods[0].places[0].file
}
