package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
)

// This file has the threads of a heap dump. It records their objects and frames, and nothing of monitors or the OS.

// readRecordedThreads returns the platform threads, and keeps the virtual ones in byObject.
func (vm *VM) readRecordedThreads() (threads []Thread, err error) {
	var all []*JavaThread
	for i, recorded := range vm.model.Recorded {
		o, objectErr := vm.model.Object(recorded.Object)
		if err = cmp.Or(err, objectErr); objectErr != nil || vm.byObject[o.Address] != nil {
			continue
		}
		t := &JavaThread{vm: vm}
		if o.Is(virtualThreadClass) {
			t = vm.readVirtualThread(o, nil)
		} else {
			t.Type, t.Unreadable = "JavaThread", t.readObject(o)
		}
		t.recorded = &vm.model.Recorded[i]
		all = append(all, t)
	}
	slices.SortStableFunc(all, func(a, b *JavaThread) int { return cmp.Compare(a.ID, b.ID) })
	for _, t := range all {
		if !t.Virtual {
			threads = append(threads, t)
			continue
		}
		carrier, _ := t.object.Get("carrierThread").Object() // then it counts as unmounted
		if c := vm.byObject[carrier.Address]; c != nil && !c.Virtual {
			t.Carrier, c.Mounted = c, t
		}
	}
	return threads, err
}

func (vm *VM) listRecordedVirtualThreads() (listed []listedThread, err error) {
	_, _ = vm.javaThreads() // JavaThreads reports what is missing
	for _, t := range vm.byObject {
		if t.Virtual && t.recorded != nil {
			listed = append(listed, listedThread{id: t.ID, object: t.Object})
		}
	}
	slices.SortFunc(listed, func(a, b listedThread) int { return cmp.Compare(a.id, b.id) })
	return listed, nil
}

func (t *JavaThread) recordedFrames() ([]Frame, error) {
	if t.recorded == nil {
		return nil, nil
	}
	result := make([]Frame, len(t.recorded.Frames))
	for i, f := range t.recorded.Frames {
		result[i] = Frame{
			Class: f.Class, Method: f.Method, Descriptor: f.Descriptor, File: f.File, Line: f.Line,
			recorded: &recordedFrame{&t.recorded.Frames[i], t.vm.model.Universe},
		}
		if f.Native {
			result[i].Kind = Native
		}
	}
	wait, err := t.Wait()
	if wait != nil && len(result) > 0 {
		result[0].Locks = []Lock{wait.Lock}
	}
	return result, err
}

type recordedFrame struct {
	*model.RecordedFrame
	universe *oops.Universe
}

// variables are numbered in the dump's order, since it has neither their names nor their slots.
func (f *recordedFrame) variables() (variables []Variable) {
	for i, addr := range f.Held {
		variables = append(variables, variable(fmt.Sprint("object", i), oops.ValueOf(f.universe.Object(addr)), 0))
	}
	return variables
}
