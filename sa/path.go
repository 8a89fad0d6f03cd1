package sa

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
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
	return new(publicRoot(all[i]))
}

func publicRoot(r roots.Root) Root {
	return Root{Kind: string(r.Kind), Thread: refTo(r.Thread), Holder: r.Holder, Handle: r.Handle}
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
	// Routes are for the instances of a class, the most used first. Root and Steps are then those of the first.
	Routes []Route `json:"routes,omitzero"`
	// Instances counts those that strong references lead to, by any route.
	Instances int64 `json:"instances,omitempty"`
	Partial
}

// A Route is the instances whose paths pass the same classes and fields, with the path to one of them.
type Route struct {
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
	Root  Root   `json:"root"`
	Steps []Step `json:"steps"`
}

// Path finds a shortest chain of strong references from a root to an object,
// which is given by its address, or by a path as for Inspect. It starts at a frame only if no other root leads there.
// Without such a chain, it finds one through a finalizer.
func (j *JVM) Path(ctx context.Context, object string) (*Path, error) {
	return j.PathWith(ctx, object, PathOptions{})
}

// PathOptions say how to find the object.
type PathOptions struct {
	// Loader chooses among classes of one name, as in ClassName.
	Loader *Address
	// Routes makes a class stand for its instances, if it has any, and is the most routes to return.
	// The class itself is then named as in com.x.Main.class.
	Routes int
}

// PathWith is Path with options.
func (j *JVM) PathWith(ctx context.Context, object string, options PathOptions) (*Path, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*Path, error) { return j.PathWith(ctx, object, options) })
	}
	path := &Path{}
	return whole(path, j.examineGraph(ctx, &path.Partial, graphing, func(m *moment) error {
		if class, err := m.findClass(ClassName{object, options.Loader}); err == nil && options.Routes > 0 {
			if err := j.ways(m, class, options.Routes, path); err != nil || len(path.Routes) > 0 {
				return err
			}
		}
		goal, err := m.objectAtPath(strings.TrimSuffix(object, ".class"), options.Loader)
		if err != nil {
			return err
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
	path.Steps, path.Finalizing, err = m.steps(tracer, chain)
	return err
}

func (j *JVM) ways(m *moment, class *oops.Klass, limit int, path *Path) error {
	live, tracer, err := j.mark(m, oops.Strong)
	if err != nil {
		return err
	}
	ways, instances, err := live.Ways(class, limit)
	if err != nil || len(ways) == 0 {
		return err
	}
	for _, way := range ways {
		steps, _, err := m.steps(tracer, way.Example)
		if err != nil {
			return err
		}
		path.Routes = append(path.Routes, Route{
			Count: way.Count, Bytes: way.Bytes, Root: *m.rootOf(way.Example[0]), Steps: steps,
		})
	}
	path.Root, path.Steps, path.Instances = path.Routes[0].Root, path.Routes[0].Steps, instances
	return nil
}

func (m *moment) steps(tracer *graph.Tracer, chain []Address) (steps []Step, finalizing bool, err error) {
	var previous oops.Object
	for _, addr := range chain {
		var step Step
		if !previous.IsNull() {
			step.Field = tracer.FieldTo(previous, addr)
			finalizing = finalizing || step.Field == "referent" && previous.Is("java.lang.ref.FinalReference")
		}
		if previous, step.Instance, err = m.instanceAt(addr); err != nil {
			return nil, false, err
		}
		steps = append(steps, step)
	}
	return steps, finalizing, nil
}

// objectAtPath fails for null.
func (m *moment) objectAtPath(path string, loader *Address) (oops.Object, error) {
	value, err := m.evaluate(path, loader)
	o, objectErr := value.Object()
	if err = cmp.Or(err, objectErr); err == nil && o.IsNull() {
		err = debugger.Errorf(debugger.NotFound, "%s is null", path)
	}
	return o, err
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
