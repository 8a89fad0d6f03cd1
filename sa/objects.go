package sa

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// ObjectsOptions say which instances to list.
type ObjectsOptions struct {
	Class ClassName
	// Subclasses adds those of the classes that extend or implement it, and Live leaves out what a full collection would free.
	Subclasses, Live bool
	// Limit is the most to list, unless it is 0.
	Limit int
	// Query chooses, orders and sums the objects, if it is set.
	Query *Query
}

// An Instance is an object in the heap.
type Instance struct {
	Address Address `json:"address"`
	Class   string  `json:"class"`
	Size    int     `json:"size"`
	// Text is the start of what a string, box, enum or class stands for.
	Text string `json:"text,omitempty"`
	// Values are those of a query's Show, in its order.
	Values *[]Value `json:"values,omitempty"`
}

// An ObjectList is the result of Objects.
type ObjectList struct {
	Objects []Instance `json:"objects"`
	// Count is of all that were found, listed or not. It is nil where a limit ended the search.
	Count *int64 `json:"count,omitempty"`
	// Skipped counts those for which a query met a null on the way.
	Skipped int64 `json:"skipped,omitempty"`
	// Columns are the expressions that each object's Values are of.
	Columns []string    `json:"columns,omitempty"`
	Sum     json.Number `json:"sum,omitempty"`
	// Groups have the largest sum first, or else the largest count.
	Groups []ObjectGroup `json:"groups,omitzero"`
	Partial
}

// previewLength is how many characters stand for a string in a list.
const previewLength = 80

// Objects lists the instances of a class, by address.
func (j *JVM) Objects(ctx context.Context, options ObjectsOptions) (*ObjectList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*ObjectList, error) { return j.Objects(ctx, options) })
	}
	if err := options.Query.checkSyntax(); err != nil {
		return nil, err
	}
	// A query jumps about the heap, as marking does.
	list, work := &ObjectList{}, listing(options.Live || options.Query != nil)
	return whole(list, j.examineGraph(ctx, &list.Partial, work, func(m *moment) error {
		wanted, err := m.findClass(options.Class)
		if err != nil {
			return err
		}
		matches := func(k *oops.Klass) bool { return k == wanted }
		if options.Subclasses {
			matches = m.subtypesOf(wanted)
		}
		if options.Query != nil {
			return j.query(m, wanted, matches, options, list)
		}
		found, err := j.instances(m, search{matches: matches, onlyLive: options.Live, limit: options.Limit})
		if options.Limit == 0 || len(found) < options.Limit {
			list.Count = new(int64(len(found)))
		}
		list.Objects = make([]Instance, len(found))
		for i, o := range found {
			list.Objects[i] = instance(o.Object, o.Size)
		}
		return err
	}))
}

// subtypesOf returns a test for the classes that extend or implement one.
func (m *moment) subtypesOf(wanted *oops.Klass) (isSubtype func(*oops.Klass) bool) {
	answers := map[*oops.Klass]bool{wanted: true, nil: false}
	access, err := wanted.Access()
	if m.dump != nil {
		err = m.doubtInterface(wanted)
	}
	m.gap("whether "+wanted.Name+" is an interface", err)
	isSubtype = func(k *oops.Klass) bool {
		if answer, known := answers[k]; known {
			return answer
		}
		// In a damaged core, interfaces may lead in a ring.
		answers[k] = false
		var interfaces []*oops.Klass
		if access.Has(oops.AccInterface) && !k.IsArray() {
			var err error
			interfaces, err = k.Interfaces()
			m.gap("the interfaces of "+k.Name, err)
		}
		answers[k] = isSubtype(k.Super) || slices.ContainsFunc(interfaces, isSubtype)
		return answers[k]
	}
	return isSubtype
}

// doubtInterface is for a heap dump, which has no interfaces. A class that has a field or a subclass is none.
func (m *moment) doubtInterface(k *oops.Klass) error {
	fields, _ := k.Fields()
	classes, _ := m.model.Loaded()
	if k.IsArray() || k.Super == nil || k.Super.Super != nil ||
		slices.ContainsFunc(fields, func(f oops.Field) bool { return !f.Static() }) ||
		slices.ContainsFunc(classes, func(other *oops.Klass) bool { return other.Super == k }) {
		return nil
	}
	return errors.New("a heap dump does not say, nor which classes implement one")
}

func instance(o oops.Object, size int) Instance {
	text, cut, _ := inspect.Plain(o, previewLength)
	if cut {
		text += "…"
	}
	return Instance{Address: o.Address, Class: o.Klass.Name, Size: size, Text: text}
}
