package runtime

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// pthreadWords covers the part of glibc's thread descriptor that has the first thread-specific values.
const pthreadWords = 192

// unnamed has the names of the threads that keep none in memory.
var unnamed = map[string]string{"WatcherThread": "VM Periodic Task Thread", "AsyncLogWriter": "AsyncLog Thread"}

// NonJavaThreads returns the VM's own threads.
//
// The VM exports no list of them. But it gives every thread a pthread-specific
// pointer to its Thread, at a place that a Java thread reveals. Each one found
// is checked, by its OSThread leading back to the same OS thread.
func (vm *VM) NonJavaThreads() ([]Thread, error) {
	if vm.model.Store != nil {
		return nil, nil
	}
	if vm.model.IsOwnVM() {
		return nil, nil // the other threads of this project's own VM are Go's
	}
	java, _ := vm.javaThreads() // JavaThreads reports what is missing
	slot, known := vm.currentThreadSlot(java)
	if !known {
		return nil, debugger.Errorf(debugger.Unsupported, "the threads' registers or thread-specific data are not to be had")
	}
	taken := map[*debugger.Thread]bool{}
	for _, t := range java {
		taken[t.Common().OS] = true
	}
	index := vm.indexOSThreads()
	var found []*NonJavaThread
	for i := range vm.osThreads {
		os := &vm.osThreads[i]
		if taken[os] || threadPointer(os) == 0 {
			continue
		}
		t := &NonJavaThread{}
		t.Address, _ = vm.model.Memory.Pointer(threadPointer(os).Word(slot)) // then it is not the VM's
		if t.Address != 0 && vm.readOS(&t.ThreadBase, index) == nil && t.OS == os && vm.identify(t) {
			found = append(found, t)
		}
	}
	return nameWatcher(found), vm.model.Memory.Err()
}

// currentThreadSlot counts words from the thread pointer. The descriptor starts there, or on some architectures ends there.
func (vm *VM) currentThreadSlot(java []Thread) (slot int, known bool) {
	below := vm.model.Arch.DescriptorReach / debugger.WordSize
	for _, thread := range java {
		t := thread.Common()
		if pointer := threadPointer(t.OS); pointer != 0 {
			// Below the descriptor is the stack, which has the same value at places that differ by thread.
			words, _ := vm.model.Memory.Pointers(pointer.Word(-below), cmp.Or(below, pthreadWords)) // another thread may do
			if below > 0 {
				slices.Reverse(words)
			}
			switch i := slices.Index(words, t.Address); {
			case i >= 0 && below > 0:
				return -1 - i, true
			case i >= 0:
				return i, true
			}
		}
	}
	return 0, false
}

// identify returns false for a Java thread that is starting or ending, and so is not on the list.
func (vm *VM) identify(t *NonJavaThread) bool {
	t.Type, t.Unreadable = vm.db.DynamicType(t.Address)
	if slices.Contains(vm.db.Lineage(t.Type), "JavaThread") || vm.sharesVtableWithJavaThread(t.Address) {
		return false
	}
	if t.Name = unnamed[t.Type]; t.Name != "" {
		return true
	}
	// A thread of another class has something else here, which is hardly ever text.
	named, err := types.Read[struct {
		Name string `vm:"NamedThread::_name"`
	}](vm.db, t.Address)
	if err == nil && len(named.Name) > 2 &&
		!strings.ContainsFunc(named.Name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }) {
		t.Name, t.Type = named.Name, cmp.Or(t.Type, "NamedThread")
	}
	return true
}

func (vm *VM) sharesVtableWithJavaThread(addr Address) bool {
	java, _ := vm.javaThreads()
	vtable, err := vm.model.Memory.Pointer(addr)
	return err == nil && slices.ContainsFunc(java, func(t Thread) bool {
		other, _ := vm.model.Memory.Pointer(t.Common().Address)
		return other == vtable
	})
}

// nameWatcher names the one thread without a name that every VM has, if it is the only one.
func nameWatcher(found []*NonJavaThread) []Thread {
	var threads []Thread
	var unknown []*NonJavaThread
	for _, t := range found {
		if threads = append(threads, t); t.Type == "" {
			t.Type, unknown = "NonJavaThread", append(unknown, t)
		}
	}
	if len(unknown) == 1 {
		unknown[0].Type, unknown[0].Name = "WatcherThread", unnamed["WatcherThread"]
	}
	for _, t := range found {
		t.Name = cmp.Or(t.Name, t.Type)
	}
	return threads
}
