package thread

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"example.com/jvmsa/vm/internal/layout"
)

// A Monitor is an inflated lock. It lasts until a safepoint finds it idle.
type Monitor struct {
	*layout.ObjectMonitor
	waiting  []*Waiter // guarded by the monitor itself
	notified []*Waiter // to be woken when the monitor is released

	mu        sync.Mutex
	unmounted []contender
}

// A contender is a virtual thread that left its carrier to wait for a monitor.
type contender struct {
	id     int64
	resume func()
}

// A Waiter is a thread in Object.wait.
type Waiter struct {
	Wake       func()
	Notified   atomic.Bool
	Monitor    *Monitor
	recursions int64
	onNotify   func()
}

type monitorRecord struct {
	layout.ObjectMonitor
	peer unsafe.Pointer
}

// MonitorOf returns an object's monitor, or nil if its lock is thin.
func MonitorOf(o layout.Oop) *Monitor {
	mark := atomic.LoadUint64(o.Mark())
	if mark&layout.LockMask != layout.HasMonitor {
		return nil
	}
	return (*Monitor)(layout.At[monitorRecord](layout.Address(mark &^ layout.LockMask)).peer)
}

// TryEnter takes the monitor if it is free.
func (m *Monitor) TryEnter(owner int64) bool {
	return atomic.LoadInt64(&m.Owner) == layout.NoOwner && atomic.CompareAndSwapInt64(&m.Owner, layout.NoOwner, owner)
}

// Enter blocks until the thread has the monitor.
func (t *Thread) Enter(m *Monitor) {
	atomic.AddInt32(&m.Contentions, 1)
	t.Java.PendingMonitor = m.ObjectMonitor
	t.Block(func() {
		for !m.TryEnter(t.Java.OwnerID) {
			futexWait(&m.Signal, 0, Forever)
			atomic.StoreUint32(&m.Signal, 0)
		}
		t.Java.PendingMonitor = nil
	})
	atomic.AddInt32(&m.Contentions, -1)
}

// EnterOrQueue takes the monitor, or arranges for resume to be called when it is
// worth another try. It is for a thread that blocks by leaving its carrier.
func (m *Monitor) EnterOrQueue(owner int64, resume func()) (entered bool) {
	m.Dequeue(owner)
	m.mu.Lock()
	defer m.mu.Unlock()
	atomic.AddInt32(&m.Contentions, 1)
	if m.TryEnter(owner) {
		atomic.AddInt32(&m.Contentions, -1)
		return true
	}
	m.unmounted = append(m.unmounted, contender{owner, resume})
	return false
}

// Dequeue withdraws a contender that something other than Exit has woken.
func (m *Monitor) Dequeue(id int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.unmounted, func(c contender) bool { return c.id == id }); i >= 0 {
		m.unmounted = slices.Delete(m.unmounted, i, i+1)
		atomic.AddInt32(&m.Contentions, -1)
	}
}

// Exit releases the monitor and wakes a contender.
func (m *Monitor) Exit() {
	notified := m.notified
	m.notified = nil
	atomic.StoreInt64(&m.Owner, layout.NoOwner)
	for _, waiter := range notified {
		waiter.Wake()
	}
	if atomic.LoadInt32(&m.Contentions) == 0 {
		return
	}
	if atomic.CompareAndSwapUint32(&m.Signal, 0, 1) {
		futexWake(&m.Signal, 1)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.unmounted) > 0 {
		m.unmounted[0].resume()
		m.unmounted = m.unmounted[1:]
		atomic.AddInt32(&m.Contentions, -1)
	}
}

// BeginWait joins the wait set and releases the monitor entirely. The
// notifier calls notified at once, and wake when it lets go of the monitor.
func (m *Monitor) BeginWait(notified, wake func()) *Waiter {
	waiter := &Waiter{onNotify: notified, Wake: wake, Monitor: m, recursions: m.Recursions}
	m.waiting = append(m.waiting, waiter)
	m.Waiters++
	m.Recursions = 0
	m.Exit()
	return waiter
}

// EndWait is called once the waiter owns the monitor again.
func (m *Monitor) EndWait(waiter *Waiter) {
	if !waiter.Notified.Load() {
		m.waiting = slices.DeleteFunc(m.waiting, func(other *Waiter) bool { return other == waiter })
	}
	m.Waiters--
	m.Recursions = waiter.recursions
}

// Notify ends the longest wait, or all of them.
func (m *Monitor) Notify(all bool) {
	for len(m.waiting) > 0 {
		m.waiting[0].onNotify()
		m.waiting[0].Notified.Store(true)
		m.notified, m.waiting = append(m.notified, m.waiting[0]), m.waiting[1:]
		if !all {
			return
		}
	}
}

type monitorPool struct {
	mu          sync.Mutex
	inUse, free []*Monitor
}

var monitors monitorPool

func (p *monitorPool) attach(o layout.Oop) *Monitor {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m := MonitorOf(o); m != nil {
		return m
	}
	if len(p.free) == 0 {
		record := layout.New[monitorRecord]()
		p.free = append(p.free, &Monitor{ObjectMonitor: &record.ObjectMonitor})
		record.peer = unsafe.Pointer(p.free[0])
	}
	m := p.free[len(p.free)-1]
	p.free, p.inUse = p.free[:len(p.free)-1], append(p.inUse, m)
	for {
		mark := atomic.LoadUint64(o.Mark())
		*m.ObjectMonitor = layout.ObjectMonitor{
			Mark: mark | layout.Unlocked, Object: o, Handle: layout.OopHandle{Slot: layout.AddressOf(&m.Object)},
		}
		if mark&layout.LockMask == layout.FastLocked {
			m.Owner = layout.AnonymousOwner
		}
		if atomic.CompareAndSwapUint64(o.Mark(), mark, uint64(layout.AddressOf(m.ObjectMonitor))|layout.HasMonitor) {
			return m
		}
	}
}

func (p *monitorPool) ownedBy(owner int64) []*Monitor {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.inUse), func(m *Monitor) bool { return atomic.LoadInt64(&m.Owner) != owner })
}

// DeflateMonitors makes idle locks thin again. It needs a safepoint.
func DeflateMonitors() {
	monitors.inUse = slices.DeleteFunc(monitors.inUse, func(m *Monitor) bool {
		if atomic.LoadInt64(&m.Owner) != layout.NoOwner || m.Waiters != 0 || atomic.LoadInt32(&m.Contentions) != 0 {
			return false
		}
		*m.Object.Mark() = m.Mark
		monitors.free = append(monitors.free, m)
		return true
	})
}

// VisitMonitors passes the object of each monitor. It needs a safepoint.
func VisitMonitors(visit func(*layout.Oop)) {
	for _, m := range monitors.inUse {
		visit(&m.Object)
	}
}
