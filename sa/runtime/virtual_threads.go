package runtime

import (
	"cmp"
	"fmt"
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

// virtualThread reads a virtual thread, which has no C++ object.
func (vm *VM) virtualThread(o oops.Object, carrier *JavaThread) *JavaThread {
	if known := vm.byObject[o.Address]; known != nil {
		return known
	}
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
func (vm *VM) VirtualThreads() ([]*JavaThread, error) {
	threads, err := vm.virtualThreads()
	return slices.Clone(threads), err
}

func (vm *VM) readVirtualThreads() ([]*JavaThread, error) {
	if exist, err := vm.mayHaveVirtualThreads(); !exist {
		return nil, err
	}
	platform, _ := vm.javaThreads() // JavaThreads reports what is missing
	var threads []*JavaThread
	for _, t := range platform {
		if mounted := t.Java().Mounted; mounted != nil {
			threads = append(threads, mounted)
		}
	}
	err := vm.eachContainedThread(func(o oops.Object) {
		if o.Is(virtualThreadClass) {
			threads = append(threads, vm.virtualThread(o, nil))
		}
	})
	threads = slices.DeleteFunc(threads, func(t *JavaThread) bool { return t.Status&alive == 0 && t.Unreadable == nil })
	slices.SortFunc(threads, func(a, b *JavaThread) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(threads), err
}

func (vm *VM) mayHaveVirtualThreads() (bool, error) {
	if !vm.db.Has("JavaThread::_vthread") {
		return false, nil
	}
	thread, err := vm.model.WellKnown("Thread")
	if err != nil {
		return false, err
	}
	class, err := thread.Descendant("java.lang.BaseVirtualThread", virtualThreadClass)
	if class == nil {
		return false, err
	}
	state, _, err := class.InitState()
	return state == oops.Initialized, err
}

// eachContainedThread visits the threads that the JDK keeps track of for its own thread dumps, which takes no heap scan.
func (vm *VM) eachContainedThread(visit func(oops.Object)) error {
	const containers = "jdk.internal.vm.ThreadContainers"
	class, err := vm.model.BootClass(containers)
	if class == nil {
		return err
	}
	each := func(set oops.Value, visit func(oops.Object)) {
		o, setErr := set.Object()
		if err = cmp.Or(err, setErr); o.IsNull() {
			return
		}
		// Every one of these sets is the key set of a map.
		if o, setErr = o.Get("map").Object(); setErr == nil {
			setErr = o.Entries(func(e oops.Entry) bool {
				member, memberErr := e.Key.Object()
				if err = cmp.Or(err, memberErr); memberErr == nil {
					visit(member)
				}
				return true
			})
		}
		err = cmp.Or(err, setErr)
	}
	visitContainer := func(container oops.Object) {
		for _, set := range []string{"VTHREADS", "virtualThreads", "threads"} {
			if container.Has(set) {
				each(container.Get(set), visit)
			}
		}
	}
	root, err := class.Static("ROOT_CONTAINER").Object()
	visitContainer(root)
	each(class.Static("CONTAINER_REGISTRY"), func(weak oops.Object) {
		container, containerErr := weak.Get("referent").Object()
		err = cmp.Or(err, containerErr)
		visitContainer(container)
	})
	if err == nil && !root.Has("VTHREADS") {
		return debugger.Errorf(debugger.Unsupported, "with jdk.trackAllThreads=false, only those of executors and those that are mounted are known")
	}
	if err != nil {
		return fmt.Errorf("the JDK's lists of them: %w", err)
	}
	return nil
}
