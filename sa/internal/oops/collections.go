package oops

import (
	"cmp"
)

// An Entry is an item of a collection. Only a map's has a Key.
type Entry struct {
	Key, Value Value
	// Node is the Map.Entry, in a map that keeps such objects.
	Node Object
}

// A collectionReader calls visit with each entry, until that returns false.
type collectionReader func(o Object, visit func(Entry) bool) error

// A collectionKind says how to read a class of the JDK, and its subclasses.
type collectionKind struct {
	read  collectionReader
	isMap bool
}

// kindOf also returns the class of the JDK that k is or extends, or nil if it is no collection.
func kindOf(k *Klass) (collectionKind, *Klass) {
	for ; k != nil; k = k.Super {
		if kind := kindNamed(k.Name); kind.read != nil {
			return kind, k
		}
	}
	return collectionKind{}, nil
}

func kindNamed(class string) collectionKind {
	switch class {
	case "java.util.ArrayList":
		return collectionKind{read: arrayFront("elementData", "size")}
	case "java.util.Vector":
		return collectionKind{read: arrayFront("elementData", "elementCount")}
	case "java.util.PriorityQueue", "java.util.concurrent.PriorityBlockingQueue",
		"java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue":
		return collectionKind{read: arrayFront("queue", "size")}
	case "java.util.Arrays$ArrayList":
		return collectionKind{read: arrayFront("a", "")}
	case "java.util.concurrent.CopyOnWriteArrayList":
		return collectionKind{read: arrayFront("array", "")}
	case "java.util.ImmutableCollections$ListN":
		return collectionKind{read: arrayFront("elements", "")}
	case "java.util.ArrayDeque":
		return collectionKind{read: ring("elements", "head")}
	case "java.util.concurrent.ArrayBlockingQueue":
		return collectionKind{read: ring("items", "takeIndex")}
	case "java.util.LinkedList", "java.util.concurrent.LinkedBlockingDeque":
		return collectionKind{read: linked("first", false)}
	case "java.util.concurrent.LinkedBlockingQueue", "java.util.concurrent.ConcurrentLinkedQueue":
		return collectionKind{read: linked("head", true)}
	case "java.util.HashSet":
		return collectionKind{read: keysOf("map")}
	case "java.util.TreeSet":
		return collectionKind{read: keysOf("m")}
	case "java.util.LinkedHashMap":
		return collectionKind{read: linkedMap, isMap: true}
	case "java.util.HashMap", "java.util.Hashtable":
		return collectionKind{read: hashTable, isMap: true}
	case "java.util.Properties":
		return collectionKind{read: properties, isMap: true}
	case "java.util.concurrent.ConcurrentHashMap":
		return collectionKind{read: concurrentTable, isMap: true}
	case "java.util.TreeMap":
		return collectionKind{read: treeMap, isMap: true}
	case "java.util.ImmutableCollections$MapN", "java.util.IdentityHashMap":
		return collectionKind{read: flatTable, isMap: true}
	}
	return collectionKind{}
}

// IsCollection reports whether Entries can read the object.
func (o Object) IsCollection() bool { _, k := kindOf(o.Klass); return k != nil }

// IsMap reports whether the object's entries have keys.
func (o Object) IsMap() bool { kind, _ := kindOf(o.Klass); return kind.isMap }

// Entries calls visit with each entry of a common collection, until that returns false.
func (o Object) Entries(visit func(Entry) bool) error {
	kind, k := kindOf(o.Klass)
	if k == nil {
		return corrupt("%v is not a collection that sa knows", o.Address)
	}
	// A subclass may have a size, a head or a map of its own.
	return kind.read(Object{o.Address, k}, visit)
}

// eachElement visits an array's elements from a start, around its end, until visit says to stop.
func eachElement(array Value, start int, visit func(index int, element Value) (more bool, err error)) error {
	o, err := array.Object()
	if o.IsNull() {
		return err
	}
	length, err := o.Length()
	for i, more := 0, true; i < length && more && err == nil; i++ {
		element := o.At((start + i) % length)
		if err = element.Err(); err == nil {
			more, err = visit(i, element)
		}
	}
	return err
}

// eachNode follows a linked list, until visit says to stop.
func eachNode(first Value, link string, visit func(Object) bool) (more bool, err error) {
	var marker Address // moved at each power of two, so that a loop comes back to it
	node, err := first.Object()
	for steps := 1; err == nil && !node.IsNull(); steps++ {
		if node.Address == marker {
			return false, corrupt("the list through %v loops", marker)
		}
		if steps&(steps-1) == 0 {
			marker = node.Address
		}
		if !visit(node) {
			return false, nil
		}
		node, err = node.Get(link).Object()
	}
	return true, err
}

func arrayFront(array, count string) collectionReader {
	return func(o Object, visit func(Entry) bool) (err error) {
		size := -1
		if count != "" {
			if size, err = o.Get(count).Int(); err != nil {
				return err
			}
		}
		return eachElement(o.Get(array), 0, func(i int, element Value) (bool, error) {
			return i != size && visit(Entry{Value: element}), nil
		})
	}
}

// ring reads a circular buffer, which holds no nulls.
func ring(array, head string) collectionReader {
	return func(o Object, visit func(Entry) bool) error {
		start, err := o.Get(head).Int()
		if err != nil {
			return err
		}
		return eachElement(o.Get(array), start, func(_ int, element Value) (bool, error) {
			return !element.object.IsNull() && visit(Entry{Value: element}), nil
		})
	}
}

func linked(head string, skipEmptyNodes bool) collectionReader {
	return func(o Object, visit func(Entry) bool) error {
		_, err := eachNode(o.Get(head), "next", func(node Object) bool {
			item := node.Get("item")
			return skipEmptyNodes && item.err == nil && item.object.IsNull() || visit(Entry{Value: item})
		})
		return err
	}
}

func keysOf(field string) collectionReader {
	return func(o Object, visit func(Entry) bool) error {
		inner, err := o.Get(field).Object()
		if err != nil || !inner.IsMap() {
			return cmp.Or(err, corrupt("the set at %v is not backed by a map that sa knows", o.Address))
		}
		return inner.Entries(func(e Entry) bool { return visit(Entry{Value: e.Key}) })
	}
}
