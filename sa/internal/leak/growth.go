package leak

import "example.com/jvmsa/sa/internal/graph"

type place = *graph.Place

// An Amount is some objects.
type Amount struct{ Count, Bytes int64 }

func (a *Amount) add(b Amount) {
	a.Count += b.Count
	a.Bytes += b.Bytes
}

func own(p place) Amount { return Amount{p.Count, p.Bytes} }

// growthOf says how much each place has gained since an earlier tree, which may be nil.
//
// Objects that have two holders may be found through one now and through the other earlier. So a place that is new is
// credited with those that are gone, if they were reached by the same last step.
func growthOf(now, earlier place) map[place]Amount {
	before := map[uint64]place{}
	if earlier != nil {
		earlier.Each(func(p place) { before[p.Path] = p })
	}
	growth := map[place]Amount{}
	var fresh []place
	now.Each(func(p place) {
		was := before[p.Path]
		if delete(before, p.Path); was == nil {
			fresh = append(fresh, p)
		} else {
			growth[p] = Amount{p.Count - was.Count, p.Bytes - was.Bytes}
		}
	})
	gone := map[uint64]Amount{}
	for _, p := range before {
		sum := gone[p.Edge]
		sum.add(own(p))
		gone[p.Edge] = sum
	}
	for _, p := range fresh {
		left := gone[p.Edge]
		moved := Amount{min(left.Count, p.Count), min(left.Bytes, p.Bytes)}
		gone[p.Edge] = Amount{left.Count - moved.Count, left.Bytes - moved.Bytes}
		growth[p] = Amount{p.Count - moved.Count, p.Bytes - moved.Bytes}
	}
	return growth
}
