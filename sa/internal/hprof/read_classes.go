package hprof

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A storedClass is a class of a dump that is being read.
type storedClass struct {
	id, super, loader id
	name              string
	// entry is what the offsets of the static fields count from.
	entry             span
	statics, declared []oops.Field

	parent *storedClass
	depth  int
	klass  *oops.Klass
	// dataSize is that of an instance's values in the dump, or -1 for an array type.
	dataSize int
	// storedShift is the logarithm of an element's size in the dump.
	storedShift uint8
	// size is that of an instance in the JVM, and mirrorSize that of the class's own object.
	size, mirrorSize int
}

func (c *storedClass) isArray() bool { return c.name[0] == '[' }

// A classTable is a hash table. It is asked once for each object, which a Go map is too slow for.
type classTable struct {
	slots []classSlot
	all   []*storedClass
}

type classSlot struct {
	id    id
	class *storedClass
}

func newClassTable(all []*storedClass) classTable {
	t := classTable{slots: make([]classSlot, 4<<bits.Len(uint(len(all))))}
	for _, c := range all {
		if slot := t.slot(c.id); slot.class == nil {
			*slot = classSlot{c.id, c}
			t.all = append(t.all, c)
		}
	}
	return t
}

func (t *classTable) slot(class id) *classSlot {
	const goldenRatio = 0x9e3779b97f4a7c15
	for i := int(uint64(class) * goldenRatio >> 33); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; slot.id == class || slot.class == nil {
			return slot
		}
	}
}

func (t *classTable) find(class id) *storedClass { return t.slot(class).class }

func (t *classTable) named(name string) *storedClass {
	for _, c := range t.all {
		if c.name == name && c.loader == 0 {
			return c
		}
	}
	return nil
}

// classEntry reads what follows the id of a class, or with a nil class only passes over it.
func (c *cursor) classEntry(class *storedClass) {
	start, n := c.start, c.file.ids.Size
	c.u4() // the trace
	super, loader := c.address(), c.address()
	signers := c.start - start
	c.skip(4*n + 4) // the signers, the protection domain, two reserved ids, and the size of an instance
	skipValue := func(code byte) {
		width := c.file.widthOf(code)
		if c.skip(width); width == 0 {
			c.overran = true
		}
	}
	for constants := c.u2(); constants > 0 && c.ok(); constants-- {
		c.u2()
		skipValue(c.u1())
	}
	var statics, declared []oops.Field
	for count := c.u2(); count > 0 && c.ok(); count-- {
		name, code := c.id(), c.u1()
		if class != nil {
			statics = append(statics, staticField(c.file.text(name), typesByCode[code], c.start-start))
		}
		skipValue(code)
	}
	for count := c.u2(); count > 0 && c.ok(); count-- {
		name, code := c.id(), c.u1()
		if c.overran = c.overran || typesByCode[code] == 0; class != nil {
			declared = append(declared, oops.Field{Name: c.file.text(name), Type: typesByCode[code]})
		}
	}
	if class != nil {
		class.super, class.loader, class.entry, class.declared = super, loader, span{start, c.start}, declared
		statics = append(statics, staticField("<signers>", oops.Reference, signers))
		statics = append(statics, staticField("<protection_domain>", oops.Reference, signers+n))
		class.statics = statics
	}
}

// staticField takes a name in angle brackets for one that was made up for the dump.
func staticField(name string, t oops.BasicType, offset int) oops.Field {
	return oops.Field{Name: name, Type: t, Access: oops.AccStatic, Offset: offset, Injected: strings.HasPrefix(name, "<")}
}

func (f *File) readClasses() error {
	// The agent of JDK 5 to 8 numbers objects one by one.
	for class := range f.names {
		if class%debugger.WordSize != 0 {
			f.ids.Shift = 3
		}
	}
	var found []*storedClass
	seen := map[id]bool{}
	// The classes come first, so this ends early unless one that was announced is missing.
	for i := 0; i < len(f.parts) && len(seen) < len(f.names); i++ {
		if err := f.Err(); err != nil {
			return err
		}
		f.each(f.parts[i], func(start int, e *entry) bool {
			if e.tag != tagClass {
				return len(seen) < len(f.names)
			}
			c := f.cursor(span{start + 1, e.body.end})
			class := &storedClass{id: e.object, name: internalName(f.text(f.names[c.id()]))}
			if c.classEntry(class); class.name != "" && class.id != 0 {
				found, seen[class.id] = append(found, class), true
			}
			return true
		})
	}
	f.classes = newClassTable(found)
	if f.classClass = f.classes.named("java/lang/Class"); f.classClass == nil {
		return damaged("the heap dump is cut short or damaged before the end of its classes")
	}
	ordered := f.supersFirst()
	layout := f.inferLayout(ordered)
	f.Universe = oops.NewStored(f, f.ids, layout.Layout)
	f.define(ordered, layout)
	if f.classClass.klass == nil || f.classClass.dataSize < 0 {
		return damaged("the heap dump has no sound java.lang.Class")
	}
	return nil
}

// maxInheritanceDepth keeps a damaged file from making the layout of its classes quadratic.
const maxInheritanceDepth = 1024

// supersFirst links each class to its superclass. One whose superclasses are missing or loop is left out.
func (f *File) supersFirst() (ordered []*storedClass) {
	subclasses := map[id][]*storedClass{}
	for _, c := range f.classes.all {
		subclasses[c.super] = append(subclasses[c.super], c)
	}
	ordered = subclasses[0]
	for i := 0; i < len(ordered); i++ {
		for _, c := range subclasses[ordered[i].id] {
			c.parent, c.depth = ordered[i], ordered[i].depth+1
			if c.depth < maxInheritanceDepth && (c.isArray() || !c.parent.isArray()) {
				ordered = append(ordered, c)
			}
		}
	}
	if lost := len(f.classes.all) - len(ordered); lost > 0 {
		f.gap("some classes", fmt.Errorf("the superclasses of %d are missing from the heap dump", lost))
	}
	f.classes = newClassTable(ordered)
	return ordered
}

func (f *File) define(ordered []*storedClass, layout layout) {
	ends := layout.place(ordered)
	for _, c := range ordered {
		d := oops.Definition{Name: c.name, Mirror: c.id, Loader: c.loader}
		if c.parent != nil {
			d.Super, c.dataSize = c.parent.klass, c.parent.dataSize
		}
		for i := len(c.declared) - 1; i >= 0; i-- {
			c.dataSize += f.Width(c.declared[i].Type)
			c.declared[i].Offset = c.dataSize
		}
		if d.Base = ends[c].end; c == f.classClass {
			d.Variable = oops.Mirror
		}
		if c.isArray() {
			d.Shape = f.shapeArray(c, cmp.Or(oops.TypeOf(c.name[1:]), oops.Reference), layout)
		} else {
			d.Fields = append(c.declared, c.statics...) //nolint:gocritic // neither is appended to again
		}
		c.klass, c.size = f.Define(d), f.Align(d.Base)
		c.mirrorSize = layout.mirrorSize(ends[f.classClass].end, c.statics)
		if d.Element != 0 && d.Element != oops.Reference {
			f.valueArrays[typeCodes[d.Element]] = c
		}
	}
	// An old dump has no classes for the arrays of values.
	for code, t := range typesByCode[:len(f.valueArrays)] {
		if valueWidths[code] != 0 && f.valueArrays[code] == nil {
			c := &storedClass{}
			c.klass = f.Define(oops.Definition{Name: "[" + string(rune(t)), Shape: f.shapeArray(c, t, layout)})
			f.valueArrays[code] = c
		}
	}
}

func (f *File) shapeArray(c *storedClass, element oops.BasicType, layout layout) oops.Shape {
	c.dataSize, c.storedShift = -1, uint8(bits.TrailingZeros(uint(f.Width(element))))
	size := f.SizeOf(element)
	return oops.Shape{Element: element, Base: layout.arrayBase(size), ElementShift: uint8(bits.TrailingZeros(uint(size)))}
}

var descriptors = map[string]string{
	"boolean": "Z", "char": "C", "float": "F", "double": "D", "byte": "B", "short": "S", "int": "I", "long": "J",
}

// internalName is for the agent of JDK 5 to 8, which spells names as source does.
func internalName(name string) string {
	element := strings.TrimRight(name, "[]")
	if dimensions := (len(name) - len(element)) / 2; dimensions > 0 {
		name = strings.Repeat("[", dimensions) + cmp.Or(descriptors[element], "L"+element+";")
	}
	return strings.ReplaceAll(name, ".", "/")
}
