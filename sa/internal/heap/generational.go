package heap

import "example.com/jvmsa/sa/types"

// openGenerational reads the heap of this project's own VM.
func openGenerational(db *types.Database, heap Address) (Collector, error) {
	return contiguous(func() ([]bumpSpace, error) {
		at, err := types.Read[struct {
			_    types.Struct `vm:"GenerationalHeap"`
			Eden types.Place  `vm:"_eden"`
			From types.Place  `vm:"_from"`
			To   types.Place  `vm:"_to"`
			Old  types.Place  `vm:"_old"`
		}](db, heap)
		if err != nil {
			return nil, err
		}
		return readSpaces[contiguousSpace](db, generationalNames, Address(at.Eden),
			Address(at.From), Address(at.To), Address(at.Old))
	}), nil
}
