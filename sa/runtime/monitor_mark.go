package runtime

import "example.com/jvmsa/sa/types"

// monitorOf returns an object's monitor, or 0. Where the VM exports no list of
// monitors, the mark word points to it.
func (vm *VM) monitorOf(object Address) (Address, error) {
	if !vm.db.Has("HandleBlock") {
		inUse, err := vm.monitorsInUse()
		return inUse[object], err
	}
	header, err := types.Read[struct {
		Mark     Address `vm:"oopDesc::_mark"`
		Mask     Address `vm:"markWord::lock_mask_in_place"`
		Inflated Address `vm:"markWord::monitor_value"`
	}](vm.db, object)
	if err != nil || header.Mark&header.Mask != header.Inflated {
		return 0, err
	}
	return header.Mark &^ header.Mask, nil
}
