package sa

import (
	"context"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A Referrer is an object with a reference to another.
type Referrer struct {
	Instance
	// Field is a name or an index. For a class it is a static field.
	Field string `json:"field"`
	// Strength is "soft", "final" or "weak" for the referent of a java.lang.ref.Reference. A phantom one counts as weak.
	Strength string `json:"strength,omitempty"`
}

// A ReferrerList is the result of Referrers.
type ReferrerList struct {
	Object Instance `json:"object"`
	// Referrers are by address, and Count also has those past a limit.
	Referrers []Referrer `json:"referrers"`
	Count     int        `json:"count"`
	Roots     []Root     `json:"roots"`
	Partial
}

// ReferrersOptions are all optional.
type ReferrersOptions struct {
	// Loader chooses among classes of one name, as in ClassName.
	Loader *Address
	// Limit is the most to list, unless it is 0.
	Limit int
}

// Referrers lists the roots and the reachable objects that refer to one, which is given as for Inspect.
func (j *JVM) Referrers(ctx context.Context, object string, options ReferrersOptions) (*ReferrerList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*ReferrerList, error) { return j.Referrers(ctx, object, options) })
	}
	list := &ReferrerList{}
	return whole(list, j.examineGraph(ctx, &list.Partial, marking, func(m *moment) error {
		goal, err := m.objectAtPath(object, options.Loader)
		if err != nil {
			return err
		}
		if _, list.Object, err = m.instanceAt(goal.Address); err != nil {
			return err
		}
		live, _, err := j.mark(m, oops.Weak)
		if err != nil {
			return err
		}
		for _, root := range m.roots().Roots {
			if root.Object == goal.Address {
				list.Roots = append(list.Roots, publicRoot(root))
			}
		}
		references, err := live.References(goal.Address, roomForReferences)
		if list.Count = len(references); options.Limit > 0 {
			references = references[:min(options.Limit, len(references))]
		}
		for _, r := range references {
			referrer := Referrer{Instance: instance(r.From.Object, r.From.Size), Field: r.Slot.Name(r.From.Object)}
			if layout, _ := r.From.Klass.RefLayout(); layout.Referent != 0 && layout.Referent == int(r.Slot) {
				referrer.Strength = strengthNames[layout.Strength]
			}
			list.Referrers = append(list.Referrers, referrer)
		}
		return err
	}))
}

// roomForReferences is told how many one walker has found.
func roomForReferences(found int) error {
	if found%roomCheckInterval != 0 {
		return nil
	}
	return roomForInstances(int64(found * heap.Walkers()))
}

var strengthNames = map[oops.Strength]string{oops.Soft: "soft", oops.Final: "final", oops.Weak: "weak"}
