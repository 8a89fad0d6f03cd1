package heap

import "example.com/jvmsa/sa/types"

func openEpsilon(db *types.Database, heap Address) (Collector, error) {
	return contiguous(func() ([]bumpSpace, error) {
		epsilon, err := types.Read[struct {
			Space Address `vm:"EpsilonHeap::_space"`
		}](db, heap)
		if err != nil {
			return nil, err
		}
		return readSpaces[contiguousSpace](db, []string{"heap"}, epsilon.Space)
	}), nil
}
