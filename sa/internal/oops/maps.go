package oops

// maxTreeDepth is more than a red-black tree of any size can have.
const maxTreeDepth = 128

func visitNode(valueField string, visit func(Entry) bool) func(Object) bool {
	return func(node Object) bool { return visit(Entry{node.Get("key"), node.Get(valueField), node}) }
}

func hashTable(o Object, visit func(Entry) bool) error {
	// A bin that has become a tree keeps its list too.
	return eachElement(o.Get("table"), 0, func(_ int, bin Value) (bool, error) {
		return eachNode(bin, "next", visitNode("value", visit))
	})
}

func linkedMap(o Object, visit func(Entry) bool) error {
	// Up to JDK 7 the list is a ring, and the table is simpler to read.
	if !o.Has("head") {
		return hashTable(o, visit)
	}
	_, err := eachNode(o.Get("head"), "after", visitNode("value", visit))
	return err
}

// properties is a Hashtable in name only from JDK 9 on.
func properties(o Object, visit func(Entry) bool) error {
	if !o.Has("map") {
		return hashTable(o, visit)
	}
	inner, err := o.Get("map").Object()
	if err != nil {
		return err
	}
	return concurrentTable(inner, visit)
}

func concurrentTable(o Object, visit func(Entry) bool) error {
	const prefix = "java.util.concurrent.ConcurrentHashMap$"
	if o.Has("segments") {
		return segmentedTable(o, visit)
	}
	var readBin func(index int, bin Value, resizes int) (bool, error)
	readBin = func(index int, bin Value, resizes int) (bool, error) {
		switch node := bin.object; {
		case node.Is(prefix + "ReservationNode"):
			return true, nil
		case node.Is(prefix + "TreeBin"):
			bin = bin.Get("first")
		case node.Is(prefix+"ForwardingNode") && resizes < 32:
			// The bin has been split between two of a table twice the size.
			next, err := bin.Get("nextTable").Object()
			if err != nil {
				return false, err
			}
			length, err := next.Length()
			more := err == nil
			for i := index; more && err == nil && i < length && i <= index+length/2; i += max(length/2, 1) {
				more, err = readBin(i, next.At(i), resizes+1)
			}
			return more, err
		}
		return eachNode(bin, "next", visitNode("val", visit))
	}
	return eachElement(o.Get("table"), 0, func(i int, bin Value) (bool, error) { return readBin(i, bin, 0) })
}

// segmentedTable reads a ConcurrentHashMap of JDK 7 or before.
func segmentedTable(o Object, visit func(Entry) bool) error {
	more := true
	return eachElement(o.Get("segments"), 0, func(_ int, segment Value) (bool, error) {
		err := hashTable(segment.object, func(e Entry) bool {
			more = visit(e)
			return more
		})
		return more, err
	})
}

func treeMap(o Object, visit func(Entry) bool) error {
	// The size bounds the walk of a damaged tree, whose branches may join.
	remaining, err := o.Get("size").Int()
	if err != nil {
		return err
	}
	var inOrder func(Value, int) (bool, error)
	inOrder = func(subtree Value, depth int) (bool, error) {
		node, err := subtree.Object()
		if node.IsNull() {
			return err == nil, err
		}
		if remaining--; depth > maxTreeDepth || remaining < -1 {
			return false, corrupt("the tree at %v loops", o.Address)
		}
		if more, err := inOrder(node.Get("left"), depth+1); !more || !visitNode("value", visit)(node) {
			return false, err
		}
		return inOrder(node.Get("right"), depth+1)
	}
	_, err = inOrder(o.Get("root"), 0)
	return err
}

// flatTable reads an array in which keys and values alternate.
func flatTable(o Object, visit func(Entry) bool) error {
	var key Value
	return eachElement(o.Get("table"), 0, func(i int, element Value) (bool, error) {
		if i%2 == 0 {
			key = element
			return true, nil
		}
		return key.object.IsNull() || visit(Entry{Key: key, Value: element}), nil
	})
}

// EachThreadLocal visits the entries of one of a java.lang.Thread's maps whose ThreadLocal is still alive.
func (o Object) EachThreadLocal(field string, visit func(key Object, value Value)) error {
	return o.EachThreadLocalEntry(field, func(key Object, value Value) {
		if !key.IsNull() {
			visit(key, value)
		}
	})
}

// EachThreadLocalEntry also visits those whose ThreadLocal has been collected, with a null key.
func (o Object) EachThreadLocalEntry(field string, visit func(key Object, value Value)) error {
	return eachElement(o.GetFrom("java.lang.Thread", field).Get("table"), 0, func(_ int, entry Value) (bool, error) {
		key, err := entry.Get("referent").Object()
		if err == nil && !entry.object.IsNull() {
			visit(key, entry.Get("value"))
		}
		return true, err
	})
}
