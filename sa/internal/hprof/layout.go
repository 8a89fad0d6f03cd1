package hprof

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

// A layout is how the JVM that wrote a dump laid out its objects, which the format does not say.
type layout struct {
	oops.Layout
	// wordSize is 4 in a 32-bit JVM.
	wordSize int
	// fillsHoles is so from JDK 15 on (JDK-8237767). Before, a class's fields start after all of its superclass's.
	fillsHoles bool
	// tightArrays is so from JDK 23 on (JDK-8139457). Before, elements start on a word.
	tightArrays bool
}

func alignUp(n, to int) int { return (n + to - 1) &^ (to - 1) }

func (l layout) arrayBase(elementSize int) int {
	if l.tightArrays {
		return alignUp(l.HeaderSize+4, elementSize)
	}
	return alignUp(l.HeaderSize+4, max(elementSize, l.wordSize))
}

// A placement is where the fields of a class end, and which bytes before that are free.
type placement struct {
	end   int
	holes []span
}

// word stands for a pointer of the VM's own.
const word oops.BasicType = 'W'

// hiddenFields are those that the VM adds, and that a dump leaves out (javaClasses.hpp). Some differ a little by release.
var hiddenFields = map[string][]oops.BasicType{
	"java/lang/Class":                                      {word, word, oops.Int, oops.Int, oops.Reference, oops.Reference, oops.Reference},
	"java/lang/ClassLoader":                                {word},
	"java/lang/Module":                                     {word},
	"java/lang/invoke/MemberName":                          {word},
	"java/lang/invoke/ResolvedMethodName":                  {word},
	"java/lang/invoke/MethodHandleNatives$CallSiteContext": {word, oops.Long},
}

// contended classes have padding before and after their fields (JEP 142).
var contended = map[string]bool{
	"java/util/concurrent/ConcurrentHashMap$CounterCell": true,
	"java/util/concurrent/atomic/Striped64$Cell":         true,
}

const contendedPadding = 128

// place takes classes whose superclasses come before them.
func (l layout) place(ordered []*storedClass) map[*storedClass]placement {
	placed := make(map[*storedClass]placement, len(ordered))
	for _, c := range ordered {
		p := placement{end: l.HeaderSize}
		if c.parent != nil {
			p = placed[c.parent]
		}
		if p.holes = slices.Clone(p.holes); !l.fillsHoles {
			p = placement{end: alignUp(p.end, l.RefSize)}
		}
		types := slices.Clone(hiddenFields[c.name])
		for _, field := range c.declared {
			types = append(types, field.Type)
		}
		if contended[c.name] {
			p = placement{end: p.end + contendedPadding}
		}
		if l.add(&p, types); contended[c.name] {
			p.end += contendedPadding
		}
		placed[c] = p
	}
	return placed
}

// add places the widest values first, and the references last.
func (l layout) add(p *placement, types []oops.BasicType) {
	for _, size := range []int{8, 4, 2, 1} {
		for _, t := range types {
			if t == word && size == l.wordSize || t != word && t != oops.Reference && size == l.SizeOf(t) {
				p.add(size)
			}
		}
	}
	for _, t := range types {
		if t == oops.Reference {
			p.add(l.RefSize)
		}
	}
}

func (p *placement) add(size int) {
	for i, hole := range p.holes {
		if at := alignUp(hole.start, size); at+size <= hole.end {
			p.holes = slices.Replace(p.holes, i, i+1, span{hole.start, at}, span{at + size, hole.end})
			p.holes = slices.DeleteFunc(p.holes, func(s span) bool { return s.start == s.end })
			return
		}
	}
	at := alignUp(p.end, size)
	if at > p.end {
		p.holes = append(p.holes, span{p.end, at})
	}
	p.end = at + size
}

func (l layout) mirrorSize(classEnd int, statics []oops.Field) int {
	size := alignUp(classEnd, l.wordSize)
	for _, field := range statics {
		if !field.Injected {
			size += l.SizeOf(field.Type)
		}
	}
	return l.Align(size)
}

func (l layout) String() string {
	return fmt.Sprintf("%d-byte headers, %d-byte references and an alignment of %d", l.HeaderSize, l.RefSize, l.Alignment)
}
