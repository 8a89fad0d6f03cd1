package sa

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
)

// A scanner lends the passes over the heap to an analysis.
type scanner struct {
	*JVM
	*moment
}

func (s scanner) Instances(class string) ([]oops.Object, error) {
	found, err := s.instances(s.moment, search{matches: extending(class)})
	objects := make([]oops.Object, len(found))
	for i, o := range found {
		objects[i] = o.Object
	}
	return objects, err
}

// TopRetainer looks past the loaders, classes and threads that the largest retainer hangs from.
func (s scanner) TopRetainer() (*look.Retainer, error) {
	const candidates = 10
	var list RetainerList
	if err := s.retained(s.moment, candidates, &list); err != nil || len(list.Objects) == 0 {
		return nil, err
	}
	top := list.Objects[0]
	for _, r := range list.Objects {
		if r.Retained < top.Retained/2 {
			break
		}
		if o, _ := s.model.Object(r.Address); !o.Is("java.lang.Class") && !o.Is("java.lang.ClassLoader") && !o.Is("java.lang.Thread") && s.isOwn(r) {
			top = r
			break
		}
	}
	o, err := s.model.Object(top.Address)
	if err != nil {
		return nil, err
	}
	firm, err := s.firmBytes()
	return &look.Retainer{Object: o.Identity(), Holder: s.holderOf(top), Retained: top.Retained, Live: list.Live, Firm: firm}, err
}

// firmBytes counts what strong references reach.
func (s scanner) firmBytes() (bytes int64, err error) {
	live, _, err := s.mark(s.moment, oops.Strong)
	if err != nil {
		return 0, err
	}
	err = heap.Each(s.model.Universe, live, s.progress("reading objects"), func(_ *heap.Reader, o heap.Header) error {
		bytes += int64(o.Size)
		return nil
	})
	return bytes, err
}

// isOwn rules out the list in which a loader keeps its classes, and that list's array.
func (s scanner) isOwn(r Retainer) bool {
	return r.HeldBy == nil || r.HeldBy.Field != "classes" && r.HeldBy.Field != "elementData"
}

func (s scanner) holderOf(r Retainer) string {
	// A thread may be using it too, but a static field is what keeps it for good.
	for field, held := range s.model.StaticObjects {
		if held.Address == r.Address {
			return "the static field " + field.String()
		}
	}
	switch {
	case r.Root != nil && r.Root.Thread != nil:
		return strings.TrimSuffix(fmt.Sprintf("thread %q in %s", r.Root.Thread.Name, r.Root.Holder), " in ")
	case r.Root != nil:
		return "a " + r.Root.Kind + " root"
	case r.HeldBy == nil:
		return "several objects"
	}
	return r.HeldBy.Class + "." + r.HeldBy.Field
}
