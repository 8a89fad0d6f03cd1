package sa

import (
	"cmp"
	"context"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// A Root is a reference from outside the heap.
type Root struct {
	// Kind is "class", "jni-global", "stack", "jni-local", "thread" or "vm".
	Kind   string `json:"kind"`
	Thread *Ref   `json:"thread,omitempty"`
	// Holder names the method of a stack root, or the VM's storage.
	Holder string `json:"holder,omitempty"`
	// Handle is the jobject of a JNI root.
	Handle Address `json:"handle,omitempty"`
}

// rootOf returns the root that best explains an object, or nil.
func (m *moment) rootOf(object Address) *Root {
	all := m.roots().Roots
	i := slices.IndexFunc(all, func(r roots.Root) bool { return r.Object == object })
	if i < 0 {
		return nil
	}
	return &Root{Kind: string(all[i].Kind), Thread: refTo(all[i].Thread), Holder: all[i].Holder, Handle: all[i].Handle}
}

// A Step is an object on a path.
type Step struct {
	Instance
	// Field is the name or index that leads here from the step before. The first step has none.
	Field string `json:"field"`
}

// A Path is the result of the method of that name.
type Path struct {
	Root  Root   `json:"root"`
	Steps []Step `json:"steps"`
	// Finalizing means that no strong path leads to the object, and it is kept until a finalizer on this one has run.
	Finalizing bool `json:"finalizing,omitempty"`
	Partial
}

// Path finds a shortest chain of strong references from a root to an object,
// which is given by its address, or by a path as for Inspect. Without one, it finds a chain through a finalizer.
func (j *JVM) Path(ctx context.Context, object string) (*Path, error) {
	return j.PathWith(ctx, object, PathOptions{})
}

// PathOptions say how to find the object.
type PathOptions struct {
	// Loader chooses among classes of one name, as in ClassName.
	Loader *Address
}

// PathWith is Path with options.
func (j *JVM) PathWith(ctx context.Context, object string, options PathOptions) (*Path, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*Path, error) { return j.PathWith(ctx, object, options) })
	}
	path := &Path{}
	return whole(path, j.examineGraph(ctx, &path.Partial, graphing, func(m *moment) error {
		value, err := m.evaluate(object, options.Loader)
		goal, goalErr := value.Object()
		if err := cmp.Or(err, goalErr); err != nil {
			return err
		}
		if goal.IsNull() {
			return debugger.Errorf(debugger.NotFound, "%s is null", object)
		}
		if err := j.chain(m, goal, oops.Strong, path); err != nil || len(path.Steps) > 0 {
			return err
		}
		if err := j.chain(m, goal, oops.Final, path); err != nil || path.Finalizing {
			return err
		}
		return j.unreachable(m, goal)
	}))
}

// chain leaves a path without steps if there is none.
func (j *JVM) chain(m *moment, goal oops.Object, weakest oops.Strength, path *Path) error {
	live, tracer, err := j.mark(m, weakest)
	if err != nil {
		return err
	}
	chain, err := live.Path(goal.Address)
	if err != nil || len(chain) == 0 {
		return err
	}
	path.Root = *m.rootOf(chain[0])
	var previous oops.Object
	for _, addr := range chain {
		var step Step
		if !previous.IsNull() {
			step.Field = tracer.FieldTo(previous, addr)
			path.Finalizing = path.Finalizing || step.Field == "referent" && previous.Is("java.lang.ref.FinalReference")
		}
		if previous, step.Instance, err = m.instanceAt(addr); err != nil {
			return err
		}
		path.Steps = append(path.Steps, step)
	}
	return nil
}

func (m *moment) instanceAt(addr Address) (oops.Object, Instance, error) {
	o, err := m.model.Object(addr)
	if err != nil {
		return o, Instance{}, err
	}
	size, err := o.Size()
	return o, instance(o, size), err
}

func (j *JVM) unreachable(m *moment, o oops.Object) error {
	why := "it is garbage that has not been collected yet"
	if len(m.Gaps) > 0 {
		why = "but the search had gaps: " + m.Gaps[0]
	} else if live, _, err := j.mark(m, oops.Weak); err != nil {
		return err
	} else if live.Has(o.Address) {
		why = "only soft, weak or phantom references lead to it"
	}
	return debugger.Errorf(debugger.NotFound, "no strong path leads to the %s at %v; %s", o.Klass.Name, o.Address, why)
}
