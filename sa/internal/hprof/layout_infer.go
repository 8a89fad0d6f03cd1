package hprof

import (
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// inferLayout takes the layouts that the constants of Unsafe allow, and of those the one under which most objects
// end where the next begins.
func (f *File) inferLayout(ordered []*storedClass) layout {
	samples := f.sampleNeighbours()
	candidates := f.possibleLayouts(samples)
	if stated := slices.DeleteFunc(slices.Clone(candidates), f.contradictsUnsafe); len(stated) > 0 {
		candidates = stated
	}
	best, most := candidates[0], 0
	for _, l := range candidates {
		if len(candidates) == 1 {
			break
		}
		if fits := f.countFits(l, ordered, samples); fits > most {
			best, most = l, fits
		}
	}
	switch scale := f.unsafeConstant("ARRAY_OBJECT_INDEX_SCALE"); {
	case scale == best.RefSize:
		f.Assumed = best.String() + ", as the JVM's own constants say"
	case most > len(samples)/2 || len(candidates) == 1:
		f.Assumed = best.String() + ", as the objects' addresses show"
	default:
		f.Assumed = best.String() + ", which is a guess: nothing in the dump says"
	}
	return best
}

// possibleLayouts has the commonest first.
func (f *File) possibleLayouts(samples []neighbour) (layouts []layout) {
	base := layout{wordSize: f.ids.Size}
	base.fillsHoles = f.classClass.declares("classData")
	const widestAlignment = 256
	lowBits := id(widestAlignment)
	for _, c := range f.classes.all {
		lowBits |= c.id
	}
	for _, sample := range samples {
		lowBits |= sample.object
	}
	base.Alignment = max(int(lowBits&-lowBits), debugger.WordSize)
	add := func(header, reference int, tight bool) {
		l := base
		l.HeaderSize, l.RefSize, l.tightArrays = header, reference, tight
		layouts = append(layouts, l)
	}
	if f.ids.Size == 4 {
		add(8, 4, false)
		// The agent's ids have four bytes in any JVM.
		if f.ids.Shift == 0 {
			return layouts
		}
		base.wordSize = 8
	}
	for _, reference := range []int{4, 8} {
		add(12, reference, false)
		add(16, reference, false)
		add(16, reference, true)
		add(8, reference, true)
	}
	return layouts
}

func (f *File) contradictsUnsafe(l layout) bool {
	differs := func(name string, value int) bool {
		stated := f.unsafeConstant(name)
		return stated != 0 && stated != value
	}
	return differs("ARRAY_OBJECT_INDEX_SCALE", l.RefSize) || differs("ARRAY_BYTE_BASE_OFFSET", l.arrayBase(1))
}

// unsafeConstant is 0 in a dump from before JDK 6u23, or in one that is redacted.
func (f *File) unsafeConstant(name string) int {
	for _, class := range []string{"jdk/internal/misc/Unsafe", "sun/misc/Unsafe"} {
		c := f.classes.named(class)
		if c == nil {
			continue
		}
		for _, field := range c.statics {
			if field.Name == name {
				value := f.cursor(span{c.entry.start + field.Offset, c.entry.end})
				return int(value.number(f.widthOf(typeCodes[field.Type])))
			}
		}
	}
	return 0
}

// A neighbour is an object with the distance to the next in the file.
type neighbour struct {
	entry
	distance int
}

func (f *File) sampleNeighbours() (samples []neighbour) {
	const places, wanted = 16, 8192
	for i := 0; i < len(f.parts) && f.ids.Shift == 0; i += len(f.parts)/places + 1 {
		var last entry
		enough := len(samples) + wanted/min(places, len(f.parts))
		f.each(f.parts[i], func(_ int, e *entry) bool {
			if e.tag == tagInstance || e.tag == tagObjectArray || e.tag == tagValueArray {
				if last.object != 0 {
					samples = append(samples, neighbour{last, int(e.object - last.object)})
				}
				last = *e
			}
			return len(samples) < enough
		})
	}
	return samples
}

func (f *File) countFits(l layout, ordered []*storedClass, samples []neighbour) (fits int) {
	placed := l.place(ordered)
	for _, sample := range samples {
		size, length := 0, sample.body.end-sample.body.start
		switch sample.tag {
		case tagInstance:
			size = placed[f.classes.find(sample.class)].end
		case tagObjectArray:
			size = l.arrayBase(l.RefSize) + length/f.ids.Size*l.RefSize
		default:
			size = l.arrayBase(valueWidths[sample.class]) + length
		}
		if l.Align(size) == sample.distance {
			fits++
		}
	}
	return fits
}
