package debuggee

import (
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A holding is a monitor that a thread has entered, with the innermost frame that did.
type holding struct {
	object         debugger.Address
	depth, entries int
}

// holdings leaves out the monitor that a thread has let go in Object.wait.
func (d *Debuggee) holdings(t *thread) (held []holding) {
	released, _ := d.awaited(t)
	for depth, f := range d.stackOf(t) {
		for _, lock := range f.Locks {
			if lock.State != runtime.Locked || lock.Address == released {
				continue
			}
			if i := slices.IndexFunc(held, func(h holding) bool { return h.object == lock.Address }); i >= 0 {
				held[i].entries++
			} else {
				held = append(held, holding{lock.Address, depth, 1})
			}
		}
	}
	return held
}

// awaited returns the monitor that a thread waits to enter or to be notified of, or 0.
func (d *Debuggee) awaited(t *thread) (debugger.Address, runtime.LockState) {
	if stack := d.stackOf(t); len(stack) > 0 {
		for _, lock := range stack[0].Locks {
			if lock.State == runtime.Entering || lock.State == runtime.Reentering || lock.State == runtime.WaitingOn {
				return lock.Address, lock.State
			}
		}
	}
	return 0, ""
}

// knowsMonitors fails the request for a heap dump.
func (r *request) knowsMonitors() bool {
	if r.isDump() {
		r.fail(jdwp.NotImplemented)
	}
	return r.err == nil
}

func (r *request) writeObjectAt(addr debugger.Address) {
	r.writeValue(oops.ValueOf(r.Model.Object(addr)))
}

func (r *request) ownedMonitors(t *thread) {
	if r.knowsMonitors() {
		jdwp.List(r.out, r.holdings(t), func(h holding) { r.writeObjectAt(h.object) })
	}
}

func (r *request) ownedMonitorsStackDepthInfo(t *thread) {
	if r.knowsMonitors() {
		jdwp.List(r.out, r.holdings(t), func(h holding) {
			r.writeObjectAt(h.object)
			r.out.Int(h.depth)
		})
	}
}

func (r *request) currentContendedMonitor(t *thread) {
	// From this version of the specification, a wait for a notification is no contention.
	const onlyEnteringSince = 23
	object, state := r.awaited(t)
	if state == runtime.WaitingOn && r.Version.Feature >= onlyEnteringSince {
		object = 0
	}
	if r.knowsMonitors() {
		r.writeObjectAt(object)
	}
}

type monitor struct {
	owner   oops.Object
	entries int
	waiters []*thread
}

func (d *Debuggee) findMonitors() {
	d.monitors = map[debugger.Address]*monitor{}
	at := func(object debugger.Address) *monitor {
		if d.monitors[object] == nil {
			d.monitors[object] = &monitor{}
		}
		return d.monitors[object]
	}
	for _, t := range d.threads.listed {
		for _, h := range d.holdings(t) {
			m := at(h.object)
			m.owner, m.entries = t.object, h.entries
		}
		object, _ := d.awaited(t)
		if object == 0 {
			continue
		}
		m := at(object)
		m.waiters = append(m.waiters, t)
		// No frame has a record of a monitor that JNI has entered, but those who wait for it lead to its owner.
		if wait, _ := t.running.Wait(); wait != nil && wait.Owner != nil && m.owner.IsNull() { // the stack has had the note
			m.owner, _ = d.Model.Object(wait.Owner.Object)
			m.entries = 1
		}
	}
}

func (r *request) monitorInfo(o object) {
	if !r.knowsMonitors() {
		return
	}
	if r.monitors == nil {
		r.findMonitors()
	}
	m := r.monitors[o.Address]
	if m == nil {
		m = &monitor{}
	}
	r.writeID(m.owner)
	r.out.Int(m.entries)
	jdwp.List(r.out, m.waiters, r.writeThread)
}
