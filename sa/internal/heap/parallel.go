package heap

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

type mutableSpace struct {
	Bottom Address `vm:"MutableSpace::_bottom"`
	Top    Address `vm:"MutableSpace::_top"`
	End    Address `vm:"MutableSpace::_end"`
}

func openParallel(db *types.Database, heap Address) (Collector, error) {
	return contiguous(func() ([]bumpSpace, error) {
		generation, err := types.Read[struct {
			Young Address `vm:"ParallelScavengeHeap::_young_gen"`
			Old   Address `vm:"ParallelScavengeHeap::_old_gen"`
		}](db, heap)
		young, youngErr := types.Read[struct {
			_    types.Struct `vm:"PSYoungGen"`
			Eden Address      `vm:"_eden_space"`
			From Address      `vm:"_from_space"`
			To   Address      `vm:"_to_space"`
		}](db, generation.Young)
		old, oldErr := types.Read[struct {
			Space Address `vm:"PSOldGen::_object_space"`
		}](db, generation.Old)
		if err := cmp.Or(err, youngErr, oldErr); err != nil {
			return nil, err
		}
		return readSpaces[mutableSpace](db, generationalNames, young.Eden, young.From, young.To, old.Space)
	}), nil
}
