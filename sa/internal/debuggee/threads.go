package debuggee

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

const threadClass = "java.lang.Thread"

// maxVirtualThreads are listed, since a client asks several questions of each. Any other opens from its object.
const maxVirtualThreads = 10_000

// A thread is a java.lang.Thread.
type thread struct {
	object oops.Object
	// running is nil before it has started, and once it has ended.
	running *runtime.JavaThread
	// stack is nil until it is asked for.
	stack []frame
}

type threadTable struct {
	listed      []*thread
	byObject    map[oops.Address]*thread
	first       *runtime.JavaThread
	firstObject oops.Object
}

func (d *Debuggee) listThreads() error {
	table := &d.threads
	table.byObject = map[oops.Address]*thread{}
	add := func(t *runtime.JavaThread) {
		o, err := d.Model.Object(t.Object)
		if d.note(fmt.Sprintf("the thread %q", t.Name), err); !o.IsNull() {
			table.listed = append(table.listed, d.threadOf(o))
		}
	}
	platform, err := d.VM.JavaThreads()
	d.note("some threads", err)
	for _, t := range platform {
		if !t.HiddenFromExternalView() {
			add(t.Java())
		}
	}
	virtual := 0
	d.note("some virtual threads", d.VM.EachVirtualThread(func(t *runtime.JavaThread) {
		if virtual++; virtual <= maxVirtualThreads || t.ID == d.FirstThread {
			add(t)
		}
	}))
	if virtual > maxVirtualThreads {
		d.note("virtual threads", fmt.Errorf("only the first %d of %d are listed", maxVirtualThreads, virtual))
	}
	table.listed = slices.DeleteFunc(table.listed, func(t *thread) bool { return t.running == nil })
	if len(table.listed) == 0 {
		return cmp.Or(err, debugger.Errorf(debugger.NotFound, "there is no Java thread for a debugger to show"))
	}
	first := table.listed[max(0, slices.IndexFunc(table.listed, func(t *thread) bool { return t.running.ID == d.FirstThread }))]
	table.first, table.firstObject = first.running, first.object
	for i := 0; d.isDump() && i < len(table.listed); i++ {
		d.stackOf(table.listed[i])
	}
	return nil
}

func (d *Debuggee) threadOf(o oops.Object) *thread {
	t := d.threads.byObject[o.Address]
	if t == nil {
		t = &thread{object: o, running: d.VM.ThreadOf(o.Address)}
		d.threads.byObject[o.Address] = t
	}
	return t
}

func (r *request) readThread() *thread {
	o := r.objects[r.in.ID()]
	if !o.Is(threadClass) {
		r.fail(jdwp.InvalidThread)
		return nil
	}
	return r.threadOf(o)
}

// field reads one that newer threads keep apart, since a virtual one has no use for it.
func (t *thread) field(name string) oops.Value {
	if holder := t.object.GetFrom(threadClass, "holder"); debugger.KindOf(holder.Err()) != debugger.NotFound {
		return holder.Get(name)
	}
	return t.object.GetFrom(threadClass, name)
}

func (t *thread) isVirtual() bool { return t.object.Is("java.lang.BaseVirtualThread") }

func (r *request) writeThread(t *thread) { r.writeID(t.object) }
func (r *request) allThreads()           { jdwp.List(r.out, r.threads.listed, r.writeThread) }
func (r *request) isVirtual(t *thread)   { r.out.Bool(t.isVirtual()) }
func (r *request) threadName(t *thread)  { r.out.Text(r.textIn(t.object.GetFrom(threadClass, "name"))) }

// suspendCount stays 1, whatever a client has resumed.
func (r *request) suspendCount(t *thread) {
	if t.running == nil {
		r.out.Int(0)
	} else {
		r.out.Int(1)
	}
}

func (r *request) threadStatus(t *thread) {
	r.out.Int(int(t.status()))
	// The flag for "suspended" is 1 too.
	r.suspendCount(t)
}

func (t *thread) status() jdwp.ThreadStatus {
	if t.running == nil {
		state := t.field("threadStatus")
		if t.isVirtual() {
			state = t.object.Get("state")
		}
		if state.IsZero() {
			return jdwp.NotStarted
		}
		return jdwp.Zombie
	}
	switch status := t.running.Status; {
	case t.running.Mounted != nil:
		return jdwp.Waiting
	case status.Reason() == "sleeping":
		return jdwp.Sleeping
	case status.State() == runtime.StateBlocked:
		return jdwp.OnMonitor
	case status.State() == runtime.StateWaiting, status.State() == runtime.StateTimedWaiting:
		return jdwp.Waiting
	}
	return jdwp.Running
}
