package debuggee

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// The classes that made objects pass for. Every JVM has loaded them as it starts.
const (
	madeArray = "[Ljava.lang.Object;"
	madeSet   = "java.util.HashSet"
	madeList  = "java.util.ArrayList"
	madeEntry = "java.util.HashMap$Node"
)

func (m *madeObject) isEntry() bool { return m.class.Name == madeEntry }

// wrappers have the field with the collection that each stands for.
var wrappers = map[string]string{
	"java.util.Collections$UnmodifiableCollection": "c",
	"java.util.Collections$SynchronizedCollection": "c",
	"java.util.Collections$UnmodifiableMap":        "m",
	"java.util.Collections$SynchronizedMap":        "m",
	"java.util.concurrent.CopyOnWriteArraySet":     "al",
}

// keyViews have the field with the map whose keys each stands for.
var keyViews = map[string]string{
	"java.util.Collections$SetFromMap":                  "m",
	"java.util.concurrent.ConcurrentHashMap$KeySetView": "map",
}

// smallCollections have their items in fields: an element in each, or for a map a key and its value.
var smallCollections = map[string][]string{
	"java.util.Collections$EmptyList":       {},
	"java.util.Collections$EmptySet":        {},
	"java.util.Collections$EmptyMap":        {},
	"java.util.Collections$SingletonList":   {"element"},
	"java.util.Collections$SingletonSet":    {"element"},
	"java.util.Collections$SingletonMap":    {"k", "v"},
	"java.util.ImmutableCollections$List12": {"e0", "e1"},
	"java.util.ImmutableCollections$Set12":  {"e0", "e1"},
	"java.util.ImmutableCollections$Map1":   {"k0", "v0"},
}

// maxWrapping ends wrappers that loop.
const maxWrapping = 32

// eachEntry visits a collection's items until visit returns false. It reports whether it knows the collection.
func (r *request) eachEntry(o object, depth int, visit func(oops.Entry) bool) (known bool) {
	inner := func(field string) object { return object{Object: r.objectIn(o.Get(field))} }
	switch {
	case o.made != nil:
		_ = slices.ContainsFunc(o.made.entries, func(e oops.Entry) bool { return !visit(e) })
		return o.Klass.Name == madeSet || o.Klass.Name == madeList
	case o.IsNull(), depth > maxWrapping, !r.inherits(o.Klass, "size", "iterator", "entrySet", "keySet", "get"):
		return false
	case o.IsCollection():
		r.fail(o.Entries(visit))
		return true
	case keyViews[o.Klass.Name] != "":
		return r.eachEntry(inner(keyViews[o.Klass.Name]), depth+1, func(e oops.Entry) bool {
			return visit(oops.Entry{Value: e.Key})
		})
	}
	for k := o.Klass; k != nil; k = k.Super {
		if wrappers[k.Name] != "" {
			return r.eachEntry(inner(wrappers[k.Name]), depth+1, visit)
		}
	}
	fields, known := smallCollections[o.Klass.Name]
	if len(fields) == 2 && isMap(o) {
		visit(oops.Entry{Key: o.Get(fields[0]), Value: o.Get(fields[1])})
		return true
	}
	for i, field := range fields {
		// The second of two is null or a marker where there is only one.
		if item := r.objectIn(o.Get(field)); i > 0 && (item.IsNull() || item == r.emptyMarker()) ||
			!visit(oops.Entry{Value: o.Get(field)}) {
			break
		}
	}
	return known
}

func (r *request) emptyMarker() (marker oops.Object) {
	if t := r.types.byName["java.util.ImmutableCollections"]; t != nil {
		marker, _ = t.Static("EMPTY").Object() // JDK 11 has none
	}
	return marker
}

func isMap(o object) bool {
	return o.made == nil && (o.IsMap() || o.Is("java.util.AbstractMap") ||
		strings.HasSuffix(o.Klass.Name, "Map") && !strings.HasSuffix(o.Klass.Name, "FromMap"))
}

// maxEntries is the most that are copied for a client.
const maxEntries = 1 << 20

func (r *request) entriesOf(o object) (entries []oops.Entry, known bool) {
	known = r.eachEntry(o, 0, func(e oops.Entry) bool {
		if entries = append(entries, e); len(entries) > maxEntries {
			r.fail(jdwp.OutOfMemory)
		}
		return r.err == nil
	})
	return entries, known
}

func (r *request) callCollection(o object, m *method, arguments []jdwp.Value) oops.Value {
	switch {
	case m.name+m.descriptor == "size()I":
		if size, known := r.countUpTo(o, -1); known {
			return intValue(size)
		}
	case m.name+m.descriptor == "isEmpty()Z":
		if size, known := r.countUpTo(o, 1); known {
			return oops.Primitive(oops.Boolean, uint64(1-size))
		}
	case m.name+m.descriptor == "get(I)Ljava/lang/Object;" && len(arguments) == 1:
		return r.elementAt(o, int(int32(arguments[0].Bits)))
	case m.name == "toArray" && len(arguments) == 0:
		return r.view(o, madeArray, func(e oops.Entry) oops.Value { return e.Value })
	case !isMap(o) || len(arguments) > 0:
	case m.name == "keySet":
		return r.view(o, madeSet, func(e oops.Entry) oops.Value { return e.Key })
	case m.name == "values":
		return r.view(o, madeList, func(e oops.Entry) oops.Value { return e.Value })
	case m.name == "entrySet":
		return r.view(o, madeSet, r.entryObject)
	}
	return refused
}

func (r *request) countUpTo(o object, most int) (count int, known bool) {
	known = r.eachEntry(o, 0, func(oops.Entry) bool {
		count++
		return count != most
	})
	return count, known
}

// elementAt refuses an index at which the call would throw.
func (r *request) elementAt(list object, index int) oops.Value {
	element := refused
	r.eachEntry(list, 0, func(e oops.Entry) bool {
		if index--; index == -1 {
			element = e.Value
		}
		return index >= 0
	})
	return element
}

// view makes an array or a collection that has something of each entry.
func (r *request) view(o object, class string, part func(oops.Entry) oops.Value) oops.Value {
	entries, known := r.entriesOf(o)
	if !known || r.err != nil {
		return refused
	}
	for i, e := range entries {
		entries[i] = oops.Entry{Value: part(e)}
	}
	return r.keep(class, &madeObject{entries: entries})
}

func (r *request) entryObject(e oops.Entry) oops.Value {
	if !e.Node.IsNull() {
		return oops.ValueOf(e.Node, nil)
	}
	return r.keep(madeEntry, &madeObject{entries: []oops.Entry{e}})
}
