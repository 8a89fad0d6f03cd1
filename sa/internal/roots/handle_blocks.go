package roots

import (
	"cmp"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/types"
)

// addHandleBlocks is addStorages for this project's own VM, in which a loader
// holds the constants of all its classes.
func (s *Set) addHandleBlocks() error {
	vm, err := types.Globals[struct {
		Handles Address `vm:"Universe::_vm_global_blocks"`
		Loaders Address `vm:"ClassLoaderDataGraph::_head"`
	}](s.model.DB)
	each := func(blocks Address, visit func(Address)) {
		err = cmp.Or(err, s.model.EachBlockSlot(blocks, func(slot model.Slot) {
			if !slot.Free && slot.Content != 0 {
				visit(slot.Content)
			}
		}))
	}
	each(vm.Handles, func(object Address) { s.add(Root{Kind: VM, Object: object, Holder: "VM Global"}) })
	for next, seen := vm.Loaders, map[Address]bool{}; next != 0; {
		data, dataErr := types.Read[struct {
			_       types.Struct `vm:"ClassLoaderData"`
			Loader  Address      `vm:"_class_loader"`
			Handles Address      `vm:"_handle_blocks"`
			Next    Address      `vm:"_next"`
		}](s.model.DB, next)
		if dataErr != nil || seen[next] {
			return cmp.Or(dataErr, debugger.Errorf(debugger.Corrupt, "the list of class loaders loops at %v", next))
		}
		loader, loaderErr := s.model.InHandle(data.Loader)
		each(data.Handles, func(object Address) {
			if isBuiltIn(loader) {
				s.add(Root{Kind: VM, Object: object, Holder: "the constants of a built-in loader"})
			} else {
				s.Links[loader.Address] = append(s.Links[loader.Address], object)
			}
		})
		seen[next], next, err = true, data.Next, cmp.Or(err, loaderErr)
	}
	return err
}
