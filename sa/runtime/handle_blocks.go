package runtime

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

type handleBlock struct {
	_        types.Struct `vm:"JNIHandleBlock"`
	Slots    types.Place  `vm:"_handles"`
	Top      int          `vm:"_top"`
	Next     Address      `vm:"_next"`
	NextAt   types.Place  `vm:"_next"`
	Capacity int          `vm:"JNIHandleBlock::block_size_in_oops"`
}

// eachBlockSlot visits the used part of a chain of blocks.
func (vm *VM) eachBlockSlot(first, deleted Address, kind HandleKind, visit func(slot)) error {
	var slots []slot
	isSlot := map[Address]bool{}
	for addr := first; addr != 0; {
		block, err := types.Read[handleBlock](vm.db, addr)
		if err == nil && (block.Top < 0 || block.Top > block.Capacity || isSlot[Address(block.Slots)]) {
			err = corrupt("the block of handles at %v makes no sense", addr)
		}
		if err != nil {
			return err
		}
		contents, err := vm.model.Memory.Pointers(Address(block.Slots), block.Top)
		if err != nil {
			return err
		}
		for i, content := range contents {
			s := slot{Address: Address(block.Slots).Word(i), Content: content}
			slots, isSlot[s.Address] = append(slots, s), true
		}
		// The blocks after one that is not full are left from earlier calls.
		if addr = block.Next; block.Top < block.Capacity || block.Top == 0 {
			break
		}
	}
	for _, s := range slots {
		// A slot on the free list points to the next, with a tag in newer VMs.
		s.Free = s.Content == 0 && kind != WeakHandle || deleted != 0 && s.Content == deleted || s.Content&1 != 0 ||
			isSlot[s.Content]
		visit(s)
	}
	return nil
}

// eachLocalSlot visits a chain of blocks, and those that PushLocalFrame has set aside.
func (vm *VM) eachLocalSlot(first, deleted Address, visit func(slot)) error {
	for seen := map[Address]bool{}; first != 0; {
		if seen[first] {
			return corrupt("the frames of local handles loop at %v", first)
		}
		seen[first] = true
		block, err := types.Read[handleBlock](vm.db, first)
		if err == nil {
			err = vm.eachBlockSlot(first, deleted, LocalHandle, visit)
		}
		if err != nil {
			return err
		}
		// The link is not exported. It follows the pointers to the next block and the last,
		// and what it leads to is checked as a block.
		if first, err = vm.model.Memory.Pointer(Address(block.NextAt).Plus(2 * debugger.WordSize)); err != nil {
			return err
		}
	}
	return nil
}
