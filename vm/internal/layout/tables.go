package layout

import (
	"reflect"
	"strings"
)

type fieldEntry struct {
	owner, name, typeName CString
	static                int32
	offset                uint64
	address               Address
}

type typeEntry struct {
	name, super            CString
	oop, integer, unsigned int32
	size                   uint64
}

type constantEntry struct {
	name  CString
	value int64 // an int constant is the low half
}

// A database is the content of the gHotSpotVM tables.
type database struct {
	fields      []fieldEntry
	types       []typeEntry
	ints, longs []constantEntry
	declared    map[string]bool
}

func (db *database) declare(name, super string, size uintptr) *typeEntry {
	entry := typeEntry{name: NewCString(name), size: uint64(size)}
	if super != "" {
		entry.super = NewCString(super)
	}
	db.declared[name] = true
	db.types = append(db.types, entry)
	return &db.types[len(db.types)-1]
}

func (db *database) declareField(owner, name, typeName string, offset uintptr) *fieldEntry {
	db.fields = append(db.fields, fieldEntry{
		owner: NewCString(owner), name: NewCString(name), typeName: NewCString(typeName), offset: uint64(offset),
	})
	return &db.fields[len(db.fields)-1]
}

// declareStruct exports a struct's tagged fields. An embedded struct is its superclass.
func (db *database) declareStruct(t reflect.Type) {
	super := ""
	for field := range t.Fields() {
		if field.Anonymous {
			super = typeName(field.Type)
		} else if name, fieldType, ok := db.parseTag(field); ok {
			db.declareField(typeName(t), name, fieldType, field.Offset)
		}
	}
	db.declare(typeName(t), super, t.Size())
}

func (db *database) declareGlobals() {
	for field := range reflect.TypeFor[Globals]().Fields() {
		qualified, fieldType, ok := db.parseTag(field)
		if !ok {
			continue
		}
		owner, name, _ := strings.Cut(qualified, "::")
		if !db.declared[owner] {
			db.declare(owner, "", 1)
		}
		entry := db.declareField(owner, name, fieldType, 0)
		entry.static, entry.address = 1, AddressOf(Shared)+Address(field.Offset)
	}
}

func (db *database) parseTag(field reflect.StructField) (name, fieldType string, ok bool) {
	tag, ok := field.Tag.Lookup("vm")
	if !ok {
		return "", "", false
	}
	name, fieldType, explicit := strings.Cut(tag, ",")
	if !explicit {
		fieldType = typeName(field.Type)
	}
	if strings.HasSuffix(fieldType, "*") && !db.declared[fieldType] {
		db.declare(fieldType, "", WordSize)
	}
	return name, fieldType, true
}

// typeName returns what C++ calls a Go type.
func typeName(t reflect.Type) string {
	if name, ok := renamedTypes[t]; ok {
		return name
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem()) + "*"
	case reflect.Struct:
		return t.Name()
	}
	return scalarTypes[t.Kind()]
}

func describe() *database {
	db := &database{declared: map[string]bool{}}
	for _, integer := range integerTypes {
		entry := db.declare(integer.name, "", integer.size)
		entry.integer = 1
		if integer.unsigned {
			entry.unsigned = 1
		}
	}
	for _, t := range structTypes {
		db.declareStruct(t)
	}
	for _, subtype := range subtypes {
		db.declare(subtype.name, subtype.super, subtype.size)
	}
	db.declareObjects()
	db.declareGlobals()
	for _, constant := range intConstants {
		db.ints = append(db.ints, constantEntry{NewCString(constant.name), constant.value})
	}
	for _, constant := range longConstants {
		db.longs = append(db.longs, constantEntry{NewCString(constant.name), constant.value})
	}
	return db
}

// declareObjects covers what has no Go struct of its own.
func (db *database) declareObjects() {
	db.declare("oop", "", WordSize).oop = 1
	db.declare("oopDesc", "", AlignUp[uintptr](HeaderSize, WordSize))
	db.declare("arrayOopDesc", "oopDesc", ElementsOffset)
	db.declareField("oopDesc", "_mark", "markWord", 0)
	db.declareField("oopDesc", "_metadata._compressed_klass", "narrowKlass", KlassOffset)
	db.declareField("WeakHandle", "_obj", "oop*", 0)
	for _, array := range arrayTypes {
		db.declare(array.name, "", array.layout.Size())
		db.declareField(array.name, "_length", "int", 0)
		db.declareField(array.name, "_data[0]", array.element, array.layout.Field(1).Offset)
	}
}
