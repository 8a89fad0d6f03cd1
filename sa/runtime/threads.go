package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/types"
)

// maxThreads is the most thread ids that Linux has.
const maxThreads = 1 << 22

// JavaThreads returns the platform threads that can run Java, hidden ones too,
// in the order that they were started. With an error, it returns those that could be read.
func (vm *VM) JavaThreads() ([]Thread, error) {
	threads, err := vm.javaThreads()
	return slices.Clone(threads), err
}

func (vm *VM) readJavaThreads() ([]Thread, error) {
	addrs, listErr := vm.threadAddresses()
	index := vm.indexOSThreads()
	read := map[Address]*JavaThread{}
	var plain []*JavaThread
	for _, addr := range addrs {
		t, err := vm.readJavaThread(addr, index)
		if err != nil {
			listErr = cmp.Or(listErr, fmt.Errorf("the thread at %v: %w", addr, err))
			continue
		}
		read[addr], plain = t, append(plain, t)
	}
	as := func(wrap func(*JavaThread) Thread) func(types.Instance) (Thread, error) {
		return func(instance types.Instance) (Thread, error) {
			t := read[instance.Address]
			t.Instance = instance
			return wrap(t), nil
		}
	}
	constructor := types.NewVirtualConstructor(vm.db, "JavaThread", as(func(t *JavaThread) Thread { return t }))
	for _, s := range subtypes {
		constructor.Map(s.name, as(s.wrap))
	}
	listErr = cmp.Or(listErr, teach(constructor, plain))
	var threads []Thread
	for _, t := range plain {
		thread, err := constructor.Construct(t.Address)
		if listErr = cmp.Or(listErr, err); err == nil {
			threads = append(threads, thread)
		}
	}
	return threads, listErr
}

// teach names the vtables, in case they have no symbols. The one that an
// ordinary thread has is settled first, so that no name can hide an application's thread.
func teach(constructor *types.VirtualConstructor[Thread], threads []*JavaThread) error {
	if len(threads) == 0 {
		return nil
	}
	// Until the reference handler starts, there is only the thread that made the VM.
	ordinary := max(0, slices.IndexFunc(threads, func(t *JavaThread) bool {
		return t.object.Is("java.lang.ref.Reference$ReferenceHandler")
	}))
	err := constructor.Learn(threads[ordinary].Address, "JavaThread")
	for _, t := range threads {
		if !t.Daemon {
			continue
		}
		if i := slices.IndexFunc(subtypes, func(s subtype) bool { return s.givenName.MatchString(t.Name) }); i >= 0 {
			err = cmp.Or(err, constructor.Learn(t.Address, subtypes[i].name))
		}
	}
	return err
}

func (vm *VM) threadAddresses() ([]Address, error) {
	if !vm.db.Has("ThreadsSMRSupport::_java_thread_list") {
		return vm.linkedThreadAddresses()
	}
	current, err := types.Globals[struct {
		List Address `vm:"ThreadsSMRSupport::_java_thread_list"`
	}](vm.db)
	list, listErr := types.Read[struct {
		Length  int     `vm:"ThreadsList::_length"`
		Threads Address `vm:"ThreadsList::_threads"`
	}](vm.db, current.List)
	if err := cmp.Or(err, listErr); err != nil {
		return nil, err
	}
	if list.Length > maxThreads {
		return nil, corrupt("the JVM claims to have %d threads", list.Length)
	}
	addrs, err := vm.db.Memory().Pointers(list.Threads, list.Length)
	seen := map[Address]bool{}
	return slices.DeleteFunc(addrs, func(addr Address) bool {
		repeated := seen[addr]
		seen[addr] = true
		return repeated
	}), err
}

func (vm *VM) linkedThreadAddresses() ([]Address, error) {
	list, err := types.Globals[struct {
		Newest Address `vm:"Threads::_thread_list"`
	}](vm.db)
	var addrs []Address
	seen := map[Address]bool{}
	for link := (javaThread{Next: list.Newest}); link.Next != 0 && err == nil; {
		if seen[link.Next] {
			err = corrupt("the list of threads loops at %v", link.Next)
			break
		}
		seen[link.Next], addrs = true, append(addrs, link.Next)
		link, err = types.Read[javaThread](vm.db, link.Next)
	}
	slices.Reverse(addrs)
	return addrs, err
}
