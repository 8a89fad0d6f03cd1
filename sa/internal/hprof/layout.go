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
	"java/lang/Class": {
		word, word, oops.Int, oops.Int, oops.Reference, oops.Reference, oops.Reference,
	},
	"java/lang/ClassLoader":                                {word},
	"java/lang/Module":                                     {word},
	"java/lang/invoke/MemberName":                          {word},
	"java/lang/invoke/ResolvedMethodName":                  {word},
	"java/lang/invoke/MethodHandleNatives$CallSiteContext": {word, oops.Long},
}

// hiddenInThread came with virtual threads, whose JDKs keep the rest of a thread's fields in a holder.
var hiddenInThread = []oops.BasicType{word, oops.Int, oops.Boolean, oops.Short}

// contendedPadding is before and after the fields that are marked @Contended (JEP 142).
const contendedPadding = 128

// additions are what the VM has added to a class's fields.
func (c *storedClass) additions() (hidden []oops.BasicType, padding int) {
	switch c.name {
	case "java/util/concurrent/ConcurrentHashMap$CounterCell", "java/util/concurrent/atomic/Striped64$Cell":
		return nil, contendedPadding
	case "java/lang/Thread":
		if c.declares("holder") {
			return slices.Clone(hiddenInThread), 0
		}
		if c.declares("threadLocalRandomSeed") {
			return nil, contendedPadding
		}
	}
	return slices.Clone(hiddenFields[c.name]), 0
}

func (c *storedClass) declares(name string) bool {
	return slices.ContainsFunc(c.declared, func(field oops.Field) bool { return field.Name == name })
}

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
		types, padding := c.additions()
		for _, field := range c.declared {
			types = append(types, field.Type)
		}
		if padding > 0 {
			p = placement{end: p.end + padding}
		}
		l.add(&p, types)
		p.end += padding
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
