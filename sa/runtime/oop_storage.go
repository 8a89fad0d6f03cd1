package runtime

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// OopStorage is where the VM keeps the references that C++ holds. None of its
// fields is exported, so each structure is checked against its neighbours.
const (
	storageActiveArray = 1 // words into an OopStorage, after its name
	activeArrayCount   = 1
	activeArrayBlocks  = 3
	blockSlots         = 64
	blockBitmask       = 64
	blockOwner         = 65
	blockWords         = 66
)

func (vm *VM) storageName(storage Address) (string, error) {
	name, err := vm.model.Memory.Pointer(storage)
	if err != nil {
		return "", err
	}
	return vm.model.Memory.CString(name)
}

// eachStorageSlot visits every slot of a storage, free or not.
func (vm *VM) eachStorageSlot(storage Address, visit func(slot)) error {
	memory := vm.model.Memory
	active, err1 := memory.Pointer(storage.Word(storageActiveArray))
	count, err2 := memory.Int(active.Word(activeArrayCount), debugger.WordSize)
	blocks, err3 := memory.Pointers(active.Word(activeArrayBlocks), count)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return err
	}
	for _, block := range blocks {
		words, err := memory.Pointers(block, blockWords)
		if err != nil {
			return err
		}
		if words[blockOwner] != storage {
			return debugger.Errorf(debugger.Unsupported, "this JVM lays out its OopStorage in a way that sa does not know")
		}
		for i, content := range words[:blockSlots] {
			visit(slot{Address: block.Word(i), Content: content, Free: words[blockBitmask]>>i&1 == 0})
		}
	}
	return nil
}

// A Storage is one of the VM's sets of references.
type Storage struct {
	Name string
	// Weak ones keep nothing alive.
	Weak    bool
	Objects []Address
}

// Storages returns the VM's own sets of references, apart from JNI's.
//
// They are not exported. But the VM keeps them all in one array, among them that of the
// JNI globals, which is. VMs from before that array, which are those without vmClasses, have none.
func (vm *VM) Storages() ([]Storage, error) {
	jni, err := vm.jniRoots()
	if err != nil || !vm.db.Has("vmClasses") {
		return nil, err
	}
	addrs, err := vm.findStorageArray(jni)
	var storages []Storage
	for _, addr := range addrs {
		name, nameErr := vm.storageName(addr)
		if err = cmp.Or(err, nameErr); addr == jni.Global || addr == jni.Weak {
			continue
		}
		storage := Storage{Name: name, Weak: strings.Contains(name, "Weak")}
		if !storage.Weak {
			var objectsErr error
			storage.Objects, objectsErr = vm.storedObjects(addr)
			err = cmp.Or(err, objectsErr)
		}
		storages = append(storages, storage)
	}
	return storages, err
}

func (vm *VM) storedObjects(storage Address) (objects []Address, err error) {
	slotsErr := vm.eachStorageSlot(storage, func(s slot) {
		if s.Free {
			return
		}
		object, resolveErr := vm.model.Resolve(s.Content)
		if err = cmp.Or(err, resolveErr); object != 0 {
			objects = append(objects, object)
		}
	})
	return objects, cmp.Or(slotsErr, err)
}

// findStorageArray searches the VM's static data for a run of storages that has both of JNI's.
func (vm *VM) findStorageArray(jni jniRoots) ([]Address, error) {
	// The array is shorter than reach words, and the windows overlap so that one has it whole.
	const reach, step, fewest = 32, 64 << 10, 5
	isStorage := func(addr Address) bool {
		name, err := vm.storageName(addr)
		return err == nil && name != "" && vm.eachStorageSlot(addr, func(slot) {}) == nil
	}
	module := vm.db.Module()
	// Static data is at the module's end.
	alignedEnd := module.End &^ (debugger.WordSize - 1)
	for end := alignedEnd; end > module.Start.Plus(step); end = end.Plus(reach*2*debugger.WordSize - step) {
		words, err := vm.model.Memory.Pointers(end.Plus(-step), step/debugger.WordSize)
		if err != nil {
			return nil, err
		}
		for i, word := range words {
			if word != jni.Global || i < reach/2 {
				continue
			}
			first, last := i, i
			for first > 0 && isStorage(words[first-1]) {
				first--
			}
			for last+1 < len(words) && isStorage(words[last+1]) {
				last++
			}
			if run := words[first : last+1]; len(run) >= fewest && last+1 < len(words) && slices.Contains(run, jni.Weak) {
				return run, nil
			}
		}
	}
	return nil, debugger.Errorf(debugger.Unsupported, "the VM's own storages of references cannot be found")
}
