package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

const virtualThreadClass = "java.lang.VirtualThread"

// virtualStatuses are by the names of VirtualThread's constants, whose values change between releases.
var virtualStatuses = map[string]Status{
	"NEW": 0, "TERMINATED": terminated,
	"PARKED": alive | indefinitely | parked, "PINNED": alive | indefinitely | parked,
	"TIMED_PARKED": alive | withTimeout | parked, "TIMED_PINNED": alive | withTimeout | parked,
	"WAIT": alive | indefinitely | inObjectWait, "TIMED_WAIT": alive | withTimeout | inObjectWait,
	"BLOCKING": alive | onMonitor, "BLOCKED": alive | onMonitor,
}

// virtualThread returns the one JavaThread that stands for a virtual thread from now on.
func (vm *VM) virtualThread(o oops.Object, carrier *JavaThread) *JavaThread {
	t := vm.byObject[o.Address]
	if t == nil {
		t = vm.readVirtualThread(o, carrier)
	}
	t.passing = false
	return t
}

// readVirtualThread reads a virtual thread, which has no C++ object.
func (vm *VM) readVirtualThread(o oops.Object, carrier *JavaThread) *JavaThread {
	t := &JavaThread{vm: vm, Virtual: true, Carrier: carrier}
	objectErr := t.readObject(o)
	t.Type, t.Daemon, t.Priority = "VirtualThread", true, 5
	t.Unreadable = cmp.Or(objectErr, t.readVirtualStatus())
	return t
}

func (t *JavaThread) readVirtualStatus() error {
	if t.vm.virtualStatuses == nil {
		var err error
		if t.vm.virtualStatuses, err = statusesByValue(t.object.Klass); err != nil {
			return err
		}
	}
	state, err := t.object.Get("state").Int()
	status, known := t.vm.virtualStatuses[state]
	switch {
	case known:
		t.Status = status
	case t.Carrier != nil:
		t.Status = t.Carrier.Status
	default:
		t.Status = alive | runnable
	}
	return err
}

func statusesByValue(virtualThread *oops.Klass) (map[int]Status, error) {
	statuses := map[int]Status{}
	for name, status := range virtualStatuses {
		// No release has all of the names.
		switch value, err := virtualThread.Static(name).Int(); {
		case err == nil:
			statuses[value] = status
		case debugger.KindOf(err) != debugger.NotFound:
			return nil, err
		}
	}
	return statuses, nil
}

// VirtualThreads returns those that have started and not ended, by id. With an
// error, it returns those that could be read.
func (vm *VM) VirtualThreads() (threads []*JavaThread, err error) {
	err = vm.EachVirtualThread(func(t *JavaThread) {
		t.passing = false
		threads = append(threads, t)
	})
	return threads, err
}

// EachVirtualThread visits what VirtualThreads returns, and keeps none of them, since there may be millions.
// For a thread that is to be compared with others later, ask ThreadOf during its visit.
func (vm *VM) EachVirtualThread(visit func(*JavaThread)) error {
	listed, listErr := vm.virtualThreads()
	for _, entry := range listed {
		t, known := vm.byObject[entry.object]
		if !known {
			o, err := vm.model.Object(entry.object)
			if err != nil {
				return cmp.Or(listErr, err)
			}
			t = vm.readVirtualThread(o, nil)
			t.passing = true
		}
		if t.Status&alive != 0 || t.Unreadable != nil {
			visit(t)
		}
		if !known && t.passing {
			delete(vm.byObject, entry.object)
		}
	}
	return listErr
}

// virtualThreadWithID returns nil if no such thread is alive.
func (vm *VM) virtualThreadWithID(id int64) (*JavaThread, error) {
	listed, err := vm.virtualThreads()
	i, found := slices.BinarySearchFunc(listed, id, func(t listedThread, id int64) int { return cmp.Compare(t.id, id) })
	if !found {
		return nil, err
	}
	return vm.ThreadOf(listed[i].object), nil
}
