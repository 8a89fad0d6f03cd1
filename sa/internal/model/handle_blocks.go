package model

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// maxSlots is more than any block or area of handles has.
const maxSlots = 1 << 24

// A Slot is where a VM keeps the object of a handle.
type Slot struct {
	Address, Content debugger.Address
	// Free means that the handle has been deleted, or never given out.
	Free bool
}

// EachBlockSlot visits the slots of a list of HandleBlocks, in this project's own VM.
func (m *Model) EachBlockSlot(first debugger.Address, visit func(Slot)) error {
	for seen := map[debugger.Address]bool{}; first != 0; {
		block, err := types.Read[struct {
			_     types.Struct     `vm:"HandleBlock"`
			Next  debugger.Address `vm:"_next"`
			Slots debugger.Address `vm:"_slots"`
			Top   int              `vm:"_top"`
			Free  debugger.Address `vm:"HandleBlock::free_slot"`
		}](m.DB, first)
		if err == nil && seen[first] {
			err = debugger.Errorf(debugger.Corrupt, "the list of handle blocks loops at %v", first)
		}
		if err == nil {
			err = m.eachSlot(block.Slots, block.Top, block.Free, visit)
		}
		if err != nil {
			return err
		}
		seen[first], first = true, block.Next
	}
	return nil
}

// EachAreaSlot visits the local handles of a JavaThread, in this project's own VM.
func (m *Model) EachAreaSlot(thread debugger.Address, visit func(Slot)) error {
	area, err := types.Read[struct {
		Bottom debugger.Address `vm:"JavaThread::_local_handles._bottom"`
		Top    debugger.Address `vm:"JavaThread::_local_handles._top"`
	}](m.DB, thread)
	if err != nil {
		return err
	}
	return m.eachSlot(area.Bottom, int(area.Top-area.Bottom)/debugger.WordSize, 0, visit)
}

func (m *Model) eachSlot(start debugger.Address, count int, free debugger.Address, visit func(Slot)) error {
	if count < 0 || count > maxSlots {
		return debugger.Errorf(debugger.Corrupt, "there cannot be %d handles at %v", count, start)
	}
	contents, err := m.Memory.Pointers(start, count)
	for i, content := range contents {
		visit(Slot{start.Word(i), content, content == free})
	}
	return err
}
