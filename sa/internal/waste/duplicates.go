package waste

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"unsafe"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A digest stands for an array of primitives. Among a billion, two differing ones share a hash once in 40 runs, and
// then one array too many is counted.
type digest struct {
	hash  uint64
	array debugger.Address
}

var seed = maphash.MakeSeed()

func (f *finder) digest(r *heap.Reader, array heap.Header) error {
	var hash maphash.Hash
	hash.SetSeed(seed)
	err := r.Elements(array, func(elements []byte) error {
		_, err := hash.Write(elements)
		return err
	})
	const roomCheckInterval = 1 << 20
	if f.arrays = append(f.arrays, digest{
		hash.Sum64() + uint64(array.Klass.Element), array.Address,
	}); len(f.arrays)%roomCheckInterval == 0 {
		// They are copied once more, to be sorted.
		count := len(f.arrays) * heap.Walkers()
		return cmp.Or(err, debugger.MemoryRoom().Fit(int64(count)*int64(unsafe.Sizeof(digest{})),
			fmt.Sprintf("comparing %d arrays", count)))
	}
	return err
}

// addDuplicates takes all but the first array with each content as waste. A string that has its own array is waste with it.
func (p piles) addDuplicates(u *oops.Universe, owners *graph.Owners, arrays []digest) error {
	slices.SortFunc(arrays, func(a, b digest) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.array, b.array)) })
	copies := map[*graph.Place]Repeat{}
	for len(arrays) > 1 {
		first := arrays[0]
		for arrays = arrays[1:]; len(arrays) > 0 && arrays[0].hash == first.hash; arrays = arrays[1:] {
			place := owners.PlaceOf(arrays[0].array)
			copies[place] = Repeat{Array: cmp.Or(copies[place].Array, arrays[0].array), Copies: copies[place].Copies + 1}
		}
		if len(copies) == 0 {
			continue
		}
		array, err := u.Object(first.array)
		if err != nil {
			return err
		}
		size, err := array.Size()
		if err != nil {
			return err
		}
		for place, repeat := range copies {
			kind, each := DuplicateArrays, int64(size)
			if text := place.Parent; place.Kind == graph.Inside && text.Class == "java.lang.String" {
				kind, each = DuplicateStrings, each+text.Bytes/max(1, text.Count)
			}
			repeat.Bytes = repeat.Copies * each
			p.add(kind, place, repeat.Array, repeat.Copies, repeat.Bytes).keepRepeats(repeat)
		}
		clear(copies)
	}
	return nil
}

func (p *Pile) keepRepeats(more ...Repeat) {
	const kept = 3
	p.Repeats = append(p.Repeats, more...)
	slices.SortFunc(p.Repeats, func(a, b Repeat) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Array, b.Array))
	})
	p.Repeats = p.Repeats[:min(kept, len(p.Repeats))]
}
