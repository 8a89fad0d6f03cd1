package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

// A listedThread is all that is kept of each virtual thread.
type listedThread struct {
	id     int64
	object Address
}

// listVirtualThreads finds them where the JDK does for its own thread dumps, which takes no scan of the heap.
func (vm *VM) listVirtualThreads() ([]listedThread, error) {
	containers, err := vm.threadContainers()
	if containers == nil {
		return nil, err
	}
	var listed []listedThread
	platform, _ := vm.javaThreads() // JavaThreads reports what is missing
	for _, t := range platform {
		if mounted := t.Java().Mounted; mounted != nil {
			listed = append(listed, listedThread{mounted.ID, mounted.Object})
		}
	}
	containers.eachSet(func(set oops.Object) bool {
		containers.eachKey(set, func(o oops.Object) bool {
			if o.Is(virtualThreadClass) {
				id, _ := o.GetFrom(threadClass, "tid").Int() // reading the thread reports it
				listed = append(listed, listedThread{int64(id), o.Address})
			}
			return true
		})
		return true
	})
	slices.SortFunc(listed, func(a, b listedThread) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.object, b.object))
	})
	listed = slices.Compact(listed)
	switch {
	case containers.err != nil:
		return listed, fmt.Errorf("the JDK's lists of them: %w", containers.err)
	case !containers.root.Has("VTHREADS"):
		return listed, debugger.Errorf(debugger.Unsupported,
			"with jdk.trackAllThreads=false, only those of executors and those that are mounted are known")
	}
	return listed, nil
}

// EstimateVirtualThreads says about how many there are, in a time that does not grow with their number.
// What cannot be read counts as none.
func (vm *VM) EstimateVirtualThreads() int {
	const sample = 200
	if vm.model.Store != nil {
		listed, _ := vm.virtualThreads()
		return len(listed)
	}
	containers, _ := vm.threadContainers() // listing them reports it
	if containers == nil {
		return 0
	}
	threads, sets := 0, 0
	containers.eachSet(func(set oops.Object) bool {
		threads += concurrentSize(set)
		sets++
		return sets < sample
	})
	if sets == sample {
		// A server may have a container for each request, with at least one thread.
		threads += concurrentSize(containers.mapOf(containers.class.Static("CONTAINER_REGISTRY")))
	}
	return threads
}

// concurrentSize adds up the counters of a ConcurrentHashMap, as its size method does.
func concurrentSize(m oops.Object) int {
	const maxCells = 1024
	size, _ := m.Get("baseCount").Int()
	cells, _ := m.Get("counterCells").Object()
	length, _ := cells.Length()
	for i := range min(length, maxCells) {
		part, _ := cells.At(i).Get("value").Int()
		size += part
	}
	return size
}

// threadContainers reads jdk.internal.vm.ThreadContainers. It goes on past what is unreadable, and keeps the first error.
type threadContainers struct {
	class *oops.Klass
	root  oops.Object
	err   error
}

// threadContainers returns nil for a JVM that has never had a virtual thread.
func (vm *VM) threadContainers() (*threadContainers, error) {
	if exist, err := vm.mayHaveVirtualThreads(); !exist {
		return nil, err
	}
	class, err := vm.model.BootClass("jdk.internal.vm.ThreadContainers")
	if class == nil {
		return nil, err
	}
	c := &threadContainers{class: class}
	c.root = c.object(class.Static("ROOT_CONTAINER"))
	return c, nil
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

// eachSet visits the map behind each container's set of threads, until visit returns false.
func (c *threadContainers) eachSet(visit func(oops.Object) bool) {
	visitContainer := func(container oops.Object) bool {
		for _, field := range []string{"VTHREADS", "virtualThreads", "threads"} {
			if container.Has(field) && !visit(c.mapOf(container.Get(field))) {
				return false
			}
		}
		return true
	}
	if visitContainer(c.root) {
		c.eachKey(c.mapOf(c.class.Static("CONTAINER_REGISTRY")), func(weak oops.Object) bool {
			return visitContainer(c.object(weak.Get("referent")))
		})
	}
}

// mapOf returns the map that a set is the keys of.
func (c *threadContainers) mapOf(set oops.Value) oops.Object { return c.object(set.Get("map")) }

func (c *threadContainers) eachKey(m oops.Object, visit func(oops.Object) bool) {
	if m.IsNull() {
		return
	}
	err := m.Entries(func(e oops.Entry) bool { return visit(c.object(e.Key)) })
	c.err = cmp.Or(c.err, err)
}

func (c *threadContainers) object(v oops.Value) oops.Object {
	o, err := v.Object()
	c.err = cmp.Or(c.err, err)
	return o
}
