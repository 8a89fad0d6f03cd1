package analysis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// The search for a name starts from this many of the application's frames, and goes this far and wide from each start.
// The budgets count the objects of all searches in one look.
const (
	maxNamingFrames = 8
	maxNameDepth    = 3
	maxNameObjects  = 200
	maxNameMembers  = 32
	usualBudget     = 3_000
	thoroughBudget  = 30_000
)

// A label is how a programmer would refer to an object.
type label struct {
	path string
	// object is the one at the end of the path, which for a Sync is its lock.
	object oops.Object
	static bool
}

// A namer finds names near the frames of a thread, with no walk of the heap.
type namer struct {
	*Subject
	// thorough has it try every class's static fields in the end, and look into collections.
	thorough bool
	budget   int
	labels   map[Address]label
	// tried has the classes and the objects that have been started from, and the objects that were looked for in vain.
	tried, failed map[Address]bool
}

func (s *Subject) newNamer(thorough bool) *namer {
	n := &namer{
		Subject: s, thorough: thorough, budget: usualBudget,
		labels: map[Address]label{}, tried: map[Address]bool{}, failed: map[Address]bool{},
	}
	if thorough {
		n.budget = thoroughBudget
	}
	return n
}

// find returns no path if there is none near.
func (n *namer) find(frames []runtime.Frame, wanted oops.Object) label {
	if known, found := n.labels[wanted.Address]; found || n.failed[wanted.Address] {
		return known
	}
	var own []runtime.Frame
	for _, f := range frames {
		if look.IsOwn(f) && len(own) < maxNamingFrames {
			own = append(own, f)
		}
	}
	if len(own) == 0 {
		return label{}
	}
	for _, search := range []func([]runtime.Frame){n.inStatics, n.inObjects, n.inUsedClasses, n.inAllClasses} {
		if search(own); n.labels[wanted.Address].path != "" {
			return n.labels[wanted.Address]
		}
	}
	n.inVariables(own[0], wanted)
	n.failed[wanted.Address] = true
	return n.labels[wanted.Address]
}

func (n *namer) inStatics(frames []runtime.Frame) {
	for _, f := range frames {
		n.fromClass(n.classOf(f))
	}
}

func (n *namer) inObjects(frames []runtime.Frame) {
	for _, f := range frames {
		for _, addr := range f.Objects() {
			if o := n.objectAt(addr); !o.IsNull() && isApplications(o) && !n.tried[addr] {
				n.tried[addr] = true
				n.spread(n.fieldsOf(o, label{path: sourceName(o.Klass.Name)}))
			}
		}
	}
}

// inUsedClasses tries the classes that the innermost frames' classes refer to.
func (n *namer) inUsedClasses(frames []runtime.Frame) {
	for _, f := range frames[:min(len(frames), 2)] {
		if method := n.methodOf(f); method != nil && !n.tried[method.Pool.Address] && n.budget > 0 {
			n.tried[method.Pool.Address] = true
			for _, addr := range n.resolvedClasses(method.Pool) {
				class, _ := n.model.Klass(addr) // one that is not resolved is null
				n.fromClass(class)
			}
		}
	}
}

func (n *namer) resolvedClasses(pool *oops.ConstantPool) (classes []Address) {
	if !n.model.DB.Has("ConstantPool::_resolved_klasses") {
		// JDK 8 puts them in the pool itself. The tag is CONSTANT_Class (JVMS 4.4).
		const resolvedClass = 7
		tags, _ := pool.Tags() // then there are none
		for i, tag := range tags {
			if tag == resolvedClass {
				entry, _ := pool.Entry(i)
				classes = append(classes, entry)
			}
		}
		return classes
	}
	// An Array<Klass*> is its length, and then its elements from the next word on.
	raw, _ := types.Read[struct {
		Array Address `vm:"ConstantPool::_resolved_klasses"`
	}](n.model.DB, pool.Address)
	length, _ := n.model.Memory.Int(raw.Array, 4)
	classes, _ = n.model.Memory.Pointers(raw.Array.Word(1), max(0, min(length, pool.Length)))
	return slices.DeleteFunc(classes, func(addr Address) bool { return addr == 0 })
}

func (n *namer) inAllClasses([]runtime.Frame) {
	if !n.thorough || n.tried[0] {
		return
	}
	n.tried[0] = true
	classes, _ := n.model.Loaded() // those that could be read will do
	for _, class := range classes {
		n.fromClass(class)
	}
}

// inVariables is for an object that only the waiter has, or that is too far from any field.
func (n *namer) inVariables(f runtime.Frame, wanted oops.Object) {
	if n.budget -= maxNameMembers; n.budget <= 0 {
		return
	}
	variables, _ := f.Variables() // those that could be read will do
	for _, v := range variables {
		// A class that was compiled without -g has only numbered variables.
		if stem := strings.TrimRight(v.Name, "0123456789"); v.Object == nil || stem == "this" || stem == "arg" ||
			stem == "local" {
			continue
		}
		if o := n.objectAt(v.Object.Address); o == wanted || n.syncOf(o) == wanted {
			n.labels[wanted.Address] = label{path: "the variable " + v.Name, object: o}
		}
	}
}

func (n *namer) fromClass(class *oops.Klass) {
	if class == nil || class.IsArray() || look.IsJDKClass(class.Name) || n.tried[class.Address] || n.budget <= 0 {
		return
	}
	n.tried[class.Address] = true
	n.budget--
	fields, _ := class.Fields() // then it has no names to give
	var starts []label
	for _, field := range fields {
		if field.Static() && field.Type == oops.Reference {
			if o, _ := class.Static(field.Name).Object(); !o.IsNull() {
				starts = append(starts, label{sourceName(class.Name) + "." + field.Name, o, true})
			}
		}
	}
	n.spread(starts)
}

// spread labels some objects, and those near them, the nearest first.
func (n *namer) spread(level []label) {
	left := maxNameObjects
	for depth := 1; depth <= maxNameDepth; depth++ {
		var next []label
		for _, at := range level {
			if known, found := n.labels[at.object.Address]; found && (known.static || !at.static) {
				continue
			}
			n.labels[at.object.Address] = at
			if sync := n.syncOf(at.object); !sync.IsNull() && n.labels[sync.Address].path == "" {
				n.labels[sync.Address] = at
			}
			if left, n.budget = left-1, n.budget-1; left > 0 && n.budget > 0 && depth < maxNameDepth {
				next = append(next, n.partsOf(at)...)
			}
		}
		level = next
	}
}

func (n *namer) syncOf(o oops.Object) oops.Object {
	if o.IsNull() || !strings.HasPrefix(o.Klass.Name, "java.util.concurrent.") &&
		!o.Is("java.util.concurrent.locks.ReentrantLock") {
		return oops.Object{}
	}
	sync, _ := o.Get("sync").Object() // most have none
	return sync
}

func (n *namer) partsOf(at label) (parts []label) {
	o := at.object
	switch {
	case isApplications(o):
		return n.fieldsOf(o, at)
	case o.Is("java.util.concurrent.atomic.AtomicReference"):
		if value, _ := o.Get("value").Object(); !value.IsNull() {
			parts = append(parts, label{at.path + ".value", value, at.static})
		}
	case o.Klass.Element == oops.Reference:
		length, _ := o.Length() // then it is empty
		for i := range min(length, maxNameMembers) {
			if member, _ := o.At(i).Object(); !member.IsNull() {
				parts = append(parts, label{fmt.Sprintf("%s[%d]", at.path, i), member, at.static})
			}
		}
	case n.thorough && o.IsCollection():
		// A key may be private, so it is left out.
		_ = o.Entries(func(e oops.Entry) bool {
			member, err := e.Value.Object()
			if !member.IsNull() {
				parts = append(parts, label{at.path + "[…]", member, at.static})
			}
			return err == nil && len(parts) < maxNameMembers
		})
	}
	return parts
}

func (n *namer) fieldsOf(o oops.Object, at label) (parts []label) {
	for field, value := range o.InstanceFields {
		if field.Type != oops.Reference || strings.HasPrefix(field.Name, "arg$") {
			continue
		}
		part, _ := value.Object() // what cannot be read has no name
		if part.IsNull() || part.Klass.Name == "java.lang.String" {
			continue
		}
		// The compiler gives an inner class a field for its outer object, and one for each variable that it uses.
		path := at.path + "." + strings.TrimPrefix(field.Name, "val$")
		if strings.HasPrefix(field.Name, "this$") && !at.static {
			path = sourceName(part.Klass.Name)
		}
		parts = append(parts, label{path, part, at.static})
	}
	return parts
}

func isApplications(o oops.Object) bool {
	return !o.Klass.IsArray() && !look.IsJDKClass(o.Klass.Name) && !o.Is("java.lang.ClassLoader")
}

// sourceName is as in "Shop.Pool" for the class com.x.Shop$Pool. An anonymous class keeps its number.
func sourceName(class string) string {
	parts := strings.Split(look.SimpleName(class), "$")
	name := parts[0]
	for _, part := range parts[1:] {
		if part == "" || part[0] <= '9' {
			name += "$" + part
		} else {
			name += "." + part
		}
	}
	return name
}
