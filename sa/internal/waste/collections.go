package waste

import (
	"cmp"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A shape names the fields with a collection's array and its count. One without a count is counted by its entries.
type shape struct {
	class        *oops.Klass
	array, count string
}

var shapes = map[string]shape{
	"java.util.ArrayList":                       {array: "elementData", count: "size"},
	"java.util.Vector":                          {array: "elementData", count: "elementCount"},
	"java.util.PriorityQueue":                   {array: "queue", count: "size"},
	"java.util.ArrayDeque":                      {array: "elements"},
	"java.util.HashMap":                         {array: "table", count: "size"},
	"java.util.WeakHashMap":                     {array: "table", count: "size"},
	"java.util.IdentityHashMap":                 {array: "table", count: "size"},
	"java.util.Hashtable":                       {array: "table", count: "count"},
	"java.util.concurrent.ConcurrentHashMap":    {array: "table"},
	"java.util.concurrent.CopyOnWriteArrayList": {array: "array"},
	"java.util.LinkedList":                      {count: "size"},
	"java.util.TreeMap":                         {count: "size"},
}

func shapeOf(k *oops.Klass) *shape {
	// From JDK 9 on, Properties has its entries in another map.
	if _, _, err := k.Field("map"); err == nil && k.Extends("java.util.Properties") {
		return nil
	}
	for ; k != nil; k = k.Super {
		if s, known := shapes[k.Name]; known {
			// A concurrent map of JDK 7 is made of segments.
			if _, _, err := k.Field(cmp.Or(s.array, s.count)); err != nil {
				return nil
			}
			s.class = k
			return &s
		}
	}
	return nil
}

// A collection is sparse if it has room for this many times its entries. Growth by doubling leaves less than 3.
const sparseRatio = 4

// weigh takes all of an empty collection as waste, and of a sparse one the room for more than twice its entries.
func (f *finder) weigh(u *oops.Universe, place *graph.Place, o heap.Header) error {
	s, known := f.shapes[o.Klass]
	if !known {
		s = shapeOf(o.Klass)
		f.shapes[o.Klass] = s
	}
	if s == nil {
		return nil
	}
	capacity, arraySize, err := s.room(o.Object)
	if err != nil {
		return err
	}
	entries, err := s.entries(o.Object, capacity/sparseRatio+1)
	switch {
	case err != nil:
		return err
	case entries == 0:
		f.piles.add(EmptyCollections, place, o.Address, 1, int64(o.Size+arraySize))
	case entries*sparseRatio <= capacity:
		f.piles.add(SparseCollections, place, o.Address, 1, int64((capacity-2*entries)*u.RefSize))
	}
	return nil
}

// room is 0 for an array with no elements, which is shared.
func (s *shape) room(o oops.Object) (capacity, bytes int, err error) {
	if s.array == "" {
		return 0, 0, nil
	}
	array, err := o.GetAs(s.class, s.array).Object()
	if array.IsNull() {
		return 0, 0, err
	}
	if capacity, err = array.Length(); capacity > 0 {
		bytes, err = array.Size()
	}
	return capacity, bytes, err
}

// entries need count no further than enough.
func (s *shape) entries(o oops.Object, enough int) (count int, err error) {
	if s.count != "" {
		return o.GetAs(s.class, s.count).Int()
	}
	err = o.Entries(func(oops.Entry) bool {
		count++
		return count < enough
	})
	return count, err
}
