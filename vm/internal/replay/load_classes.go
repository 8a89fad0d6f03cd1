package replay

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func kindNamed(word string) meta.LoaderKind {
	if kind := slices.Index(meta.LoaderKindNames, word); kind >= 0 {
		return meta.LoaderKind(kind)
	}
	return meta.OtherLoader
}

func (l *loader) declare(generated bool) {
	name, kind, linked := l.word(), kindNamed(l.word()), l.flag()
	if kind == meta.OtherLoader {
		fail("%s comes from a class loader that only the program can make", name)
	}
	var c *meta.Class
	if generated {
		c = l.define(name, l.t.BuiltInLoader(kind))
	} else {
		// The holder's loader resolves every class, but for those of a loader below it, which only a profile can have shown.
		c = l.t.LoadClass(l.t.BuiltInLoader(max(l.context, kind)), name)
		if checksum := l.number(); c.File == nil || checksum != int64(c.Checksum()) {
			fail("%s is not the class that was recorded; use the same class path and JDK", name)
		}
	}
	if l.classes[name] = c; linked {
		l.t.Link(c)
	}
}

func (l *loader) define(name string, loader *meta.Loader) *meta.Class {
	d := rt.Definition{Loader: loader, Hidden: l.flag(), NestHost: l.terms("c").class, Source: "replay"}
	var err error
	if d.Bytes, err = base64.StdEncoding.DecodeString(l.word()); err != nil {
		fail("the class file of %s is not in base64", name)
	}
	if d.NestHost != nil {
		d.ProtectionDomain = l.t.Get(d.NestHost.Mirror(), "protectionDomain").Ref()
	}
	if d.Hidden {
		d.Name = name[:max(0, strings.LastIndexByte(name, '+'))]
	} else if existing := loader.Loaded(name); existing != nil {
		return existing
	}
	return l.t.DefineClass(d)
}

func (l *loader) class() *meta.Class {
	word := l.word()
	element := strings.TrimLeft(word, "[")
	dimensions := len(word) - len(element)
	c := l.classes[strings.TrimSuffix(element[min(dimensions, 1, len(element)):], ";")]
	if kind, primitive := strings.CutPrefix(element, primitivePrefix); (primitive || dimensions > 0) && len(kind) == 1 &&
		kind[0] < 0x80 {
		c = cmp.Or(meta.Primitive(kind[0]), c)
	}
	if c == nil || dimensions > 255 || dimensions > 0 && c.Primitive == 'V' {
		fail("no earlier line declares the class %s", word)
	}
	for range dimensions {
		c = l.t.ArrayOf(c)
	}
	return c
}

// standIn makes a blank object of the right class. The file has what the compiler read of the real one.
func (l *loader) standIn(mirror bool) {
	l.within(len(l.objects)+1, len(l.objects)+1)
	var object obj.Ref
	switch c := l.class(); {
	case mirror:
		object = c.Mirror()
	case c.IsArray():
		object = l.t.NewArray(c, 0)
	case c.File == nil || c == l.t.VM.Known.Class:
		fail("there can be no such object of %s", c)
	default:
		object = l.t.Local(l.t.Allocate(c.Klass, c.Klass.InstanceSize()))
	}
	l.objects = append(l.objects, l.t.VM.NewGlobal(object))
}
