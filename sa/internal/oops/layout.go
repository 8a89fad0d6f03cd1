package oops

import (
	"cmp"
	"encoding/binary"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// Layout is how this VM lays out object headers and references.
type Layout struct {
	// RefSize is 4 with compressed references, and otherwise 8.
	RefSize int
	// Alignment is that of every object, in bytes.
	Alignment int
	// HeaderSize is the mark word and the class pointer. An array's length follows.
	HeaderSize int

	encodings
	mirrorOffsets
	// handles says whether the VM's own structures hold references indirectly.
	threadHandles, mirrorHandles, loaderHandles bool
	valueClasses                                bool
}

type encodings struct {
	OopBase    Address `vm:"CompressedOops::_base|CompressedOops::_narrow_oop._base|Universe::_narrow_oop._base,optional"`
	OopShift   uint8   `vm:"CompressedOops::_shift|CompressedOops::_narrow_oop._shift|Universe::_narrow_oop._shift,optional"`
	KlassBase  Address `vm:"CompressedKlassPointers::_base|CompressedKlassPointers::_narrow_klass._base|Universe::_narrow_klass._base,optional"`
	KlassShift uint8   `vm:"CompressedKlassPointers::_shift|CompressedKlassPointers::_narrow_klass._shift|Universe::_narrow_klass._shift,optional"`
	// MarkKlassShift is where a compact header keeps the class.
	MarkKlassShift uint8 `vm:"markWord::klass_shift,optional"`
	HashShift      uint8 `vm:"markWord::hash_shift|markOopDesc::hash_shift,optional"`
}

// mirrorOffsets locates the fields that the VM adds to java.lang.Class.
type mirrorOffsets struct {
	_           types.Struct `vm:"java_lang_Class"`
	KlassOffset int          `vm:"_klass_offset"`
	SizeOffset  int          `vm:"_oop_size_offset"`
}

func readLayout(db *types.Database) (Layout, error) {
	l := Layout{RefSize: 8, HeaderSize: 16}
	narrowOops, err1 := db.Enabled("UseCompressedOops")
	narrowKlasses, err2 := db.Enabled("UseCompressedClassPointers")
	compact, err3 := db.Enabled("UseCompactObjectHeaders")
	alignment, err4 := db.IntFlag("ObjectAlignmentInBytes")
	var err5, err6 error
	l.encodings, err5 = types.Globals[encodings](db)
	l.mirrorOffsets, err6 = types.Globals[mirrorOffsets](db)
	if err := cmp.Or(err1, err2, err3, err4, err5, err6); err != nil {
		return l, err
	}
	if l.Alignment = max(alignment, debugger.WordSize); l.Alignment > 256 || l.Alignment&(l.Alignment-1) != 0 {
		return l, corrupt("the JVM claims that objects are aligned to %d bytes", alignment)
	}
	if narrowOops {
		l.RefSize = 4
	}
	switch {
	case compact:
		l.HeaderSize = 8
	// The flag went when the other form of the pointer did (JDK-8363996).
	case narrowKlasses, db.Has("oopDesc::_compressed_klass"):
		l.HeaderSize = 12
	}
	isHandle := func(name string) bool { field, _ := db.Field(name); return field.Type == "OopHandle" }
	l.valueClasses = HasValueClasses(db)
	l.threadHandles = isHandle("JavaThread::_threadObj")
	l.mirrorHandles = isHandle("Klass::_java_mirror")
	l.loaderHandles = isHandle("ClassLoaderData::_class_loader")
	return l, nil
}

// KlassWord extracts from a header the number that stands for its class, compressed or not.
func (l *Layout) KlassWord(header []byte) uint64 {
	switch l.HeaderSize {
	case 12:
		return uint64(binary.LittleEndian.Uint32(header[8:]))
	case 8:
		return binary.LittleEndian.Uint64(header) >> l.MarkKlassShift
	}
	return binary.LittleEndian.Uint64(header[8:])
}

// KlassAddress decodes the result of KlassWord.
func (l *Layout) KlassAddress(word uint64) Address {
	if l.HeaderSize == 16 || word == 0 {
		return Address(word)
	}
	return l.KlassBase + Address(word)<<l.KlassShift
}

// Widen undoes the compression of a reference.
func (l *Layout) Widen(narrow uint32) Address {
	if narrow == 0 {
		return 0
	}
	return l.OopBase + Address(narrow)<<l.OopShift
}

// Align rounds a size up to the alignment of objects.
func (l *Layout) Align(size int) int { return (size + l.Alignment - 1) &^ (l.Alignment - 1) }
