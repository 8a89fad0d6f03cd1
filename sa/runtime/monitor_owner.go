package runtime

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// owners are the indexes that find a monitor's owner. Each is built when it is first needed.
type owners struct {
	byID map[int64]*JavaThread
	// runners are by JavaThread or stack address, and lightweight by the object locked.
	runners, lightweight map[Address]*JavaThread
	unmountedLocksKnown  bool
}

func (vm *VM) monitorOwner(addr Address) (*JavaThread, error) {
	if addr == 0 {
		return nil, nil
	}
	monitor, err := types.Read[objectMonitor](vm.db, addr)
	switch {
	case err != nil || monitor.Owner == 0:
		return nil, err
	case monitor.Owner == monitor.Anonymous && monitor.StackLocker == 0:
		return vm.lockStackOwner(addr)
	case monitor.Owner == monitor.Anonymous:
		return vm.runningOn(monitor.StackLocker), nil
	case vm.db.Has("JavaThread::_monitor_owner_id"):
		return vm.threadWithID(int64(monitor.Owner))
	}
	return vm.runningOn(monitor.Owner), nil
}

// runningOn returns the thread that runs on a JavaThread, given that or an address on its stack.
func (vm *VM) runningOn(addr Address) *JavaThread {
	threads, _ := vm.javaThreads() // JavaThreads reports what is missing
	if vm.runners == nil {
		vm.runners = map[Address]*JavaThread{}
		for _, thread := range threads {
			vm.runners[thread.Common().Address] = thread.Java()
		}
	}
	t, known := vm.runners[addr]
	if !known {
		if i := slices.IndexFunc(threads, func(t Thread) bool { return t.Java().Stack.Contains(addr) }); i >= 0 {
			t = threads[i].Java()
		}
		vm.runners[addr] = t
	}
	if t == nil {
		return nil
	}
	return cmp.Or(t.Mounted, t)
}

func (vm *VM) threadWithID(id int64) (*JavaThread, error) {
	if vm.byID == nil {
		threads, _ := vm.javaThreads() // JavaThreads reports what is missing
		vm.byID = map[int64]*JavaThread{}
		for _, thread := range threads {
			vm.byID[thread.Java().ID] = thread.Java()
		}
	}
	if t := vm.byID[id]; t != nil {
		return t, nil
	}
	return vm.virtualThreadWithID(id)
}

// lockStackOwner finds the thread that has a monitor's object among its lightweight locks.
func (vm *VM) lockStackOwner(monitor Address) (*JavaThread, error) {
	object, err := vm.monitorObject(monitor)
	if err != nil {
		return nil, err
	}
	if vm.lightweight == nil {
		vm.lightweight = map[Address]*JavaThread{}
		threads, _ := vm.javaThreads() // JavaThreads reports what is missing
		for _, thread := range threads {
			t := thread.Java()
			held, stackErr := t.lockStack()
			for _, addr := range held {
				vm.lightweight[addr] = cmp.Or(t.Mounted, t)
			}
			err = cmp.Or(err, stackErr)
		}
	}
	if owner := vm.lightweight[object.Address]; owner != nil {
		return owner, nil
	}
	return vm.unmountedOwner(object.Address, err)
}

// unmountedOwner searches frames, because a thread takes its lightweight locks into the heap with it.
func (vm *VM) unmountedOwner(object Address, earlier error) (*JavaThread, error) {
	_, err := vm.virtualThreads()
	if !vm.unmountedLocksKnown {
		vm.unmountedLocksKnown = true
		err = vm.EachVirtualThread(func(t *JavaThread) {
			stack, _ := t.Frames() // whoever shows the thread reports what is missing
			for _, frame := range stack {
				for _, lock := range frame.Locks {
					if lock.State == Locked && vm.lightweight[lock.Address] == nil {
						vm.lightweight[lock.Address], t.passing = t, false
					}
				}
			}
		})
	}
	if owner := vm.lightweight[object]; owner != nil {
		return owner, nil
	}
	return nil, cmp.Or(earlier, err)
}

func (t *JavaThread) lockStack() ([]Address, error) {
	const mostLocks = 64 // a real lock stack has room for 8
	stack, err := types.Read[struct {
		Base types.Place `vm:"JavaThread::_lock_stack._base[0]"`
		// Top is an offset from the thread.
		Top int `vm:"JavaThread::_lock_stack._top"`
	}](t.vm.db, t.Address)
	if err != nil {
		return nil, err
	}
	count := int(t.Address.Plus(stack.Top)-Address(stack.Base)) / debugger.WordSize
	if count > mostLocks {
		return nil, corrupt("the thread at %v claims %d lightweight locks", t.Address, count)
	}
	held, err := t.vm.model.Memory.Pointers(Address(stack.Base), count)
	for i := 0; i < len(held) && err == nil; i++ {
		held[i], err = t.vm.model.ResolveFromStack(oops.StackPlace{Thread: t.Address}, held[i])
	}
	return held, err
}
