package heap

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

type defNewGeneration struct {
	_    types.Struct `vm:"DefNewGeneration"`
	Eden Address      `vm:"_eden_space"`
	From Address      `vm:"_from_space"`
	To   Address      `vm:"_to_space"`
}

// generations reads the young generation, which CMS shares with Serial, and finds the old one.
func generations(db *types.Database, heap Address) (young defNewGeneration, old Address, err error) {
	// The two pointers are adjacent, whether as fields or as an array.
	place, err := types.Read[struct {
		First types.Place `vm:"SerialHeap::_young_gen|GenCollectedHeap::_gens"`
	}](db, heap)
	if err != nil {
		return young, 0, err
	}
	both, err := db.Memory().Pointers(Address(place.First), 2)
	if err != nil {
		return young, 0, err
	}
	young, err = types.Read[defNewGeneration](db, both[0])
	return young, both[1], err
}

func openSerial(db *types.Database, heap Address) (Collector, error) {
	return contiguous(func() ([]bumpSpace, error) {
		young, old, err := generations(db, heap)
		tenured, oldErr := types.Read[struct {
			Space Address `vm:"TenuredGeneration::_the_space"`
		}](db, old)
		if err := cmp.Or(err, oldErr); err != nil {
			return nil, err
		}
		return readSpaces[contiguousSpace](db, generationalNames, young.Eden, young.From, young.To, tenured.Space)
	}), nil
}
