package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/types"
)

// eachAreaSlot is eachHandleSlot for this project's own VM, in which a thread's
// local handles are one run of slots.
func (vm *VM) eachAreaSlot(threads []Thread, visit func(HandleKind, *JavaThread, slot)) error {
	roots, err := types.Globals[struct {
		Global Address `vm:"JNIHandles::_global_blocks"`
		Weak   Address `vm:"JNIHandles::_weak_global_blocks"`
	}](vm.db)
	if err != nil {
		return err
	}
	each := func(kind HandleKind, t *JavaThread) func(slot) {
		return func(s slot) {
			s.Free = s.Free || s.Content == 0 && kind != WeakHandle
			visit(kind, t, s)
		}
	}
	err = cmp.Or(vm.model.EachBlockSlot(roots.Global, each(GlobalHandle, nil)),
		vm.model.EachBlockSlot(roots.Weak, each(WeakHandle, nil)))
	for _, thread := range threads {
		err = cmp.Or(err, vm.model.EachAreaSlot(thread.Java().Address, each(LocalHandle, thread.Java())))
	}
	return err
}
