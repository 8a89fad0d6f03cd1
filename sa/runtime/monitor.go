package runtime

import (
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

type objectMonitor struct {
	_      types.Struct `vm:"ObjectMonitor"`
	Object Address      `vm:"_object"`
	// Owner is a thread's id in newer VMs. In older ones it is a JavaThread, or a lock record on its stack.
	Owner       Address `vm:"_owner"`
	StackLocker Address `vm:"_stack_locker,optional"`
	Next        Address `vm:"_next_om,optional"`
	// Anonymous is the owner of a lock that another thread inflated.
	Anonymous Address `vm:"ObjectMonitor::ANONYMOUS_OWNER,optional"`
}

func (vm *VM) monitorObject(addr Address) (oops.Object, error) {
	monitor, err := types.Read[objectMonitor](vm.db, addr)
	if err != nil {
		return oops.Object{}, err
	}
	// HotSpot does not give the field's type. It became a weak handle when monitors moved to one list.
	field, _ := vm.db.Field("ObjectMonitor::_object")
	return vm.model.Held(monitor.Object, field.Type == "WeakHandle" || vm.listsMonitors())
}

// monitorOf returns an object's monitor, or 0. Where the VM exports no list of
// monitors, the mark word points to it.
func (vm *VM) monitorOf(object Address) (Address, error) {
	if vm.listsMonitors() {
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

func (vm *VM) listsMonitors() bool { return vm.db.Has("ObjectSynchronizer::_in_use_list") }

// readMonitorsInUse maps objects to their monitors, which a compact header has no room to point to.
func (vm *VM) readMonitorsInUse() (map[Address]Address, error) {
	list, err := types.Globals[struct {
		Head Address `vm:"ObjectSynchronizer::_in_use_list._head"`
	}](vm.db)
	monitors, seen := map[Address]Address{}, map[Address]bool{}
	for addr := list.Head; addr != 0; {
		if seen[addr] {
			return monitors, corrupt("the list of monitors loops at %v", addr)
		}
		monitor, err := types.Read[objectMonitor](vm.db, addr)
		if err != nil {
			return monitors, err
		}
		// The object of an idle monitor may be dead. The newest monitor of an object comes first.
		if object, _ := vm.monitorObject(addr); monitors[object.Address] == 0 {
			monitors[object.Address] = addr
		}
		seen[addr], addr = true, monitor.Next
	}
	return monitors, err
}
