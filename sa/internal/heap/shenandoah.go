package heap

import (
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// shenandoah is not Parsable: its regions keep dead objects, and old copies of live ones.
type shenandoah struct {
	db   *types.Database
	heap Address
}

func openShenandoah(db *types.Database, heap Address) (Collector, error) {
	return shenandoah{db, heap}, nil
}

func (s shenandoah) Spaces() ([]Space, error) {
	heap, err := types.Read[struct {
		_          types.Struct `vm:"ShenandoahHeap"`
		Used       int          `vm:"_used,optional"`
		Generation Address      `vm:"_global_generation,optional"`
		Committed  int          `vm:"_committed"`
	}](s.db, s.heap)
	if err != nil || heap.Generation == 0 {
		return []Space{{"heap", heap.Used, heap.Committed}}, err
	}
	global, err := types.Read[struct {
		Used int `vm:"ShenandoahGeneration::_used"`
	}](s.db, heap.Generation)
	return []Space{{"heap", global.Used, heap.Committed}}, err
}

// Load follows the pointer to its copy that an evacuated object has in its mark word.
func (s shenandoah) Load(reference Address) (Address, error) {
	mark, err := s.db.Memory().Pointer(reference)
	if mark&forwarded == forwarded && mark != forwarded {
		return mark &^ forwarded, nil
	}
	return reference, err
}

func (s shenandoah) LoadFromStack(_ oops.StackPlace, reference Address) (Address, error) {
	return s.Load(reference)
}
