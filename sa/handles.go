package sa

import (
	"cmp"
	"context"
	"slices"

	"example.com/jvmsa/sa/runtime"
)

// A Handle is a JNI reference.
type Handle struct {
	// Value is the jobject, with its tag.
	Value Address            `json:"value"`
	Kind  runtime.HandleKind `json:"kind"`
	// Object and Class are nil if the handle is invalid, or weak and cleared.
	Object *Address `json:"object"`
	Class  *string  `json:"class"`
	// Thread is the one that a local handle belongs to.
	Thread *Ref `json:"thread"`
	// Deleted marks an invalid value whose slot is one for handles, and is free.
	Deleted bool `json:"deleted,omitempty"`
	// Gap says why the object could not be read.
	Gap string `json:"gap,omitempty"`
}

// A HandleGroup counts the handles of one kind to one class.
type HandleGroup struct {
	Kind runtime.HandleKind `json:"kind"`
	// Class is empty for handles without an object.
	Class string `json:"class"`
	Count int    `json:"count"`
}

// A HandleList is the result of Handles.
type HandleList struct {
	Handles []Handle `json:"handles"`
	// Groups are largest first.
	Groups []HandleGroup `json:"groups"`
	Partial
}

// Handles decodes raw jobject values. With none, it lists every handle.
func (j *JVM) Handles(ctx context.Context, values ...Address) (*HandleList, error) {
	if j.file != nil {
		return nil, j.lacks("JNI handles")
	}
	list := &HandleList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error {
		read := m.vm.Handles
		if len(values) > 0 {
			read = func() ([]runtime.Handle, error) { return m.vm.DecodeHandles(values) }
		}
		handles, err := read()
		if len(handles) == 0 {
			return err
		}
		counts := map[HandleGroup]int{}
		for _, h := range handles {
			handle := Handle{Value: h.Value, Kind: h.Kind, Thread: refTo(h.Thread), Deleted: h.Deleted}
			if h.Unreadable != nil {
				handle.Gap, err = h.Unreadable.Error(), cmp.Or(err, h.Unreadable)
			} else if h.Object.Address != 0 {
				handle.Object, handle.Class = &h.Object.Address, &h.Object.Class
			}
			list.Handles = append(list.Handles, handle)
			counts[HandleGroup{Kind: h.Kind, Class: h.Object.Class}]++
		}
		for group, count := range counts {
			group.Count = count
			list.Groups = append(list.Groups, group)
		}
		slices.SortFunc(list.Groups, func(a, b HandleGroup) int {
			return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Class, b.Class))
		})
		m.gap("some handles", err)
		return nil
	}))
}
