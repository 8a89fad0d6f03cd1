package rt

import (
	"slices"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/vmlog"
)

// firstMetadataGoal is how much the loaders that can be unloaded may hold before a collection looks for dead ones.
const firstMetadataGoal = 32 << 20

// unload forgets a dead loader. Its missing peer marks its metadata, until freeMetadata.
func (vm *VM) unload(l *meta.Loader) {
	vm.constraints.Forget(l)
	vm.hierarchy.Lock()
	defer vm.hierarchy.Unlock()
	for _, c := range l.Classes() {
		if c.File != nil {
			vm.ClassCounts.Unloaded.Add(1)
			vm.ClassCounts.UnloadedBytes.Add(int64(len(c.File.Bytes())))
			vm.Log.Printf(vmlog.ClassUnload, "unloading class %s %#016x", c, c.Klass.Address())
		}
		for link := &c.Klass.Super.Subclass; *link != nil; link = &(*link).Sibling {
			if *link == c.Klass {
				*link = c.Klass.Sibling
				break
			}
		}
	}
	l.Data.Peer, vm.unloaded = nil, append(vm.unloaded, l)
}

// freeMetadata follows a full collection, once the compiler has let go of the dead classes.
func (vm *VM) freeMetadata() {
	vm.hierarchy.Lock()
	defer vm.hierarchy.Unlock()
	if len(vm.unloaded) > 0 {
		vm.loaders = slices.DeleteFunc(vm.loaders, (*meta.Loader).Unloaded)
		for _, l := range vm.loaders {
			l.ForgetUnloadedModules()
			for _, c := range l.Classes() {
				vm.Interpreter.ForgetUnloaded(c)
			}
		}
		for _, l := range vm.unloaded {
			l.Arena.Free()
		}
		vm.unloaded = nil
	}
	vm.metadataGoal = 2 * layout.ArenaUsage()
}

// CheckMetaspace unloads classes if many have been made, and stops new ones while
// there is still room to run the old.
func (t *Thread) CheckMetaspace(d Definition) {
	const growth = 4 // metadata is seldom more than this many times the size of its class file
	if d.Loader.IsBoot() {
		return
	}
	if layout.ArenaUsage() > max(t.VM.metadataGoal, firstMetadataGoal) {
		t.collectAll("Metadata GC Threshold", false)
	}
	hasRoom := func() bool {
		size, limit := growth*len(d.Bytes), t.VM.Options.MaxMetaspace
		return layout.MetaspaceHasRoom(size) && (limit == 0 || int64(layout.ArenaUsage()+size) <= limit)
	}
	if !hasRoom() {
		if t.collectAll("Metadata GC Clear Soft References", true); !hasRoom() {
			t.throwOutOfMemory("Metaspace")
		}
	}
}
