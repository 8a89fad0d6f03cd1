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
		_         types.Struct `vm:"ShenandoahHeap"`
		Committed int          `vm:"_committed"`
		// Used is the figure itself in the oldest VMs, and in others points to what has it.
		Used Address `vm:"_used|_global_generation|_free_set"`
	}](s.db, s.heap)
	if err != nil || s.db.Has("ShenandoahHeap::_used") {
		return []Space{{"heap", int(heap.Used), heap.Committed}}, err
	}
	holder, err := types.Read[struct {
		Used int `vm:"ShenandoahGeneration::_used|ShenandoahFreeSet::_total_global_used"`
	}](s.db, heap.Used)
	return []Space{{"heap", holder.Used, heap.Committed}}, err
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
