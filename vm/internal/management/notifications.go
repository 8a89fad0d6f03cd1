package management

import (
	"sync/atomic"
	"time"

	"example.com/jvmsa/vm/internal/heap"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// notifier is the thread that calls listeners, which starts when it is first needed. The lock of memory guards its queue.
var notifier struct {
	started atomic.Bool
	wake    thread.Event
	queue   []func(*rt.Thread)
}

// notifyLater needs the lock. If a listener is stuck, the oldest news is dropped.
func notifyLater(notify func(*rt.Thread)) {
	const longestQueue = 10_000
	if len(notifier.queue) == longestQueue {
		notifier.queue = notifier.queue[1:]
	}
	notifier.queue = append(notifier.queue, notify)
	notifier.wake.Signal()
}

func startNotifier(t *rt.Thread) {
	if notifier.started.CompareAndSwap(false, true) {
		if thrown := t.Try(func() {
			t.Spawn("Notification Thread", layout.OrdinaryThread, notifyForever)
		}); thrown != obj.Null {
			notifier.started.Store(false)
			t.ThrowRef(thrown)
		}
	}
	notifier.wake.Signal()
}

func notifyForever(t *rt.Thread) {
	const pollingInterval = 100 * time.Millisecond // a pool can grow without a collection
	for {
		now, pause := currentUsages(t.VM), thread.Forever
		memory.Lock()
		if watchUsage(now) {
			pause = pollingInterval
		}
		due := notifier.queue
		notifier.queue = nil
		memory.Unlock()
		for _, notify := range due {
			mark := t.Mark()
			t.Try(func() { notify(t) }) // as in HotSpot, a listener's failure is its own affair
			t.Release(mark)
		}
		t.Block(func() { notifier.wake.Wait(pause) })
	}
}

// A sensor is the VM's side of a sun.management.Sensor. The lock of memory guards it.
type sensor struct {
	object    obj.Ref
	threshold int64 // 0 for none
	on        bool
}

// observe triggers the sensor as the threshold is crossed or, if it repeats, for as long as it is exceeded.
func (s *sensor) observe(usage heap.PoolUsage, repeats bool) {
	exceeded, object := s.threshold > 0 && int64(usage.Used) >= s.threshold, s.object
	if exceeded && (repeats || !s.on) {
		notifyLater(func(t *rt.Thread) {
			t.CallMethod(object, "trigger", "(IL"+usageClass+";)V", obj.Int(1), newUsage(t, 0, usage).Value())
		})
	} else if !exceeded && s.on {
		notifyLater(func(t *rt.Thread) { t.CallMethod(object, "clear", "()V") })
	}
	s.on = exceeded
}

// watchUsage needs the lock. It reports whether any pool has a usage threshold.
func watchUsage(now usages) (watched bool) {
	for id, usage := range now {
		s := &memory.pools[id].usage
		s.observe(usage, false)
		watched = watched || s.threshold > 0
	}
	return watched
}

func settingSensor(which func(*pool) *sensor) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		s := which(&memory.pools[poolOf(t, a.Ref(0))])
		memory.Lock()
		defer memory.Unlock()
		s.object = t.VM.Boot.Keep(a.NonNull(1))
		return obj.Void
	}
}

func settingThreshold(which func(*pool) *sensor) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		s := which(&memory.pools[poolOf(t, a.Ref(0))])
		memory.Lock()
		s.threshold = a.Long(2)
		memory.Unlock()
		startNotifier(t)
		return obj.Void
	}
}
