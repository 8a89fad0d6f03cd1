package management

import (
	"time"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// A collection is what a GcInfo says.
type collection struct {
	number        int64 // among its collector's, from 1
	cause         string
	start, end    time.Duration
	before, after usages
}

func addCollectors(all table) {
	all.Add("sun/management/GarbageCollectorImpl", table{
		"getCollectionCount": func(t *rt.Thread, a rt.Args) obj.Value {
			count, _ := managerOf(t, a.Ref(0)).work(t.VM)
			return obj.Long(count)
		},
		"getCollectionTime": func(t *rt.Thread, a rt.Args) obj.Value {
			_, spent := managerOf(t, a.Ref(0)).work(t.VM)
			return obj.Long(spent.Milliseconds())
		},
	})
	all.Add("com/sun/management/internal/GarbageCollectorExtImpl",
		table{"setNotificationEnabled": func(t *rt.Thread, a rt.Args) obj.Value {
			managerOf(t, a.NonNull(1)).notifies = a.Bool(2)
			startNotifier(t)
			return obj.Void
		}})
	all.Add("com/sun/management/internal/GcInfoBuilder", table{
		"getNumGcExtAttributes": rt.Returning(obj.Int(1)),
		"fillGcAttributeInfo": func(t *rt.Thread, a rt.Args) obj.Value {
			t.SetElement(a.NonNull(3), 0, t.NewString("GcThreadCount"))
			obj.Elements[uint16](a.NonNull(4))[0] = 'I'
			t.SetElement(a.NonNull(5), 0, t.NewString("Number of GC threads"))
			return obj.Void
		},
		"getLastGcInfo0": func(t *rt.Thread, a rt.Args) obj.Value {
			return managerOf(t, a.NonNull(1)).last.info(t, a.Ref(0)).Value()
		},
	})
}

func (m *manager) work(vm *rt.VM) (count int64, spent time.Duration) {
	stats := vm.Heap.Stats()
	if m == young {
		return stats.Young, stats.YoungTime
	}
	return stats.Full, stats.FullTime
}

// info makes a GcInfo, or null of no collection.
func (c *collection) info(t *rt.Thread, builder obj.Ref) obj.Ref {
	if c == nil {
		return obj.Null
	}
	array := func(all usages) obj.Value {
		return rt.NewArrayOf(t, usageClass, all[:], func(u heap.PoolUsage) obj.Ref { return newUsage(t, 0, u) }).Value()
	}
	threadCount := t.NewRefs(t.VM.Known.Object, []obj.Ref{t.Box('I', obj.Int(1))})
	return t.Construct("com/sun/management/GcInfo",
		"(Lcom/sun/management/internal/GcInfoBuilder;JJJ[L"+usageClass+";[L"+usageClass+";[Ljava/lang/Object;)V",
		builder.Value(),
		obj.Long(c.number), obj.Long(c.start.Milliseconds()), obj.Long(c.end.Milliseconds()),
		array(c.before), array(c.after), threadCount.Value())
}

// Collected notes a collection at its safepoint.
func Collected(vm *rt.VM, done rt.Collection) {
	m, start := young, done.Start.Sub(vm.Started())
	if done.Full {
		m = full
	}
	c := &collection{
		number: 1, cause: done.Cause, start: start, end: start + done.Pause,
		before: usagesOf(vm, done.Before, done.MetaspaceBefore), after: usagesOf(vm, done.After, done.MetaspaceAfter),
	}
	memory.Lock()
	defer memory.Unlock()
	if m.last != nil {
		c.number += m.last.number
	}
	m.last = c
	notePeaks(c.before)
	notePeaks(c.after)
	watchUsage(c.before)
	watchUsage(c.after)
	for _, id := range m.pools {
		p := &memory.pools[id]
		p.afterCollection = c.after[id]
		p.collection.observe(c.after[id], true)
	}
	if m.notifies {
		notifyLater(func(t *rt.Thread) { m.announce(t, c) })
	}
}

func (m *manager) announce(t *rt.Thread, c *collection) {
	const text = "Ljava/lang/String;"
	builder := t.CallMethod(m.bean, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;").Ref()
	t.CallMethod(m.bean, "createGCNotification", "(J"+text+text+text+"Lcom/sun/management/GcInfo;)V",
		obj.Long(t.VM.Started().Add(c.end).UnixMilli()),
		t.NewString(m.name).Value(), t.NewString(m.action).Value(), t.NewString(c.cause).Value(), c.info(t, builder).Value())
}
