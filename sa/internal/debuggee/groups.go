package debuggee

import (
	"slices"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

const groupClass = "java.lang.ThreadGroup"

func (r *request) groupOf(t *thread) oops.Object {
	if constants := r.types.byName["java.lang.Thread$Constants"]; t.isVirtual() && t.running != nil && constants != nil {
		return r.objectIn(constants.Static("VTHREAD_GROUP"))
	}
	if t.running == nil && t.status() == jdwp.Zombie {
		return oops.Object{}
	}
	return r.objectIn(t.field("group"))
}

func (r *request) parentOf(group oops.Object) oops.Object {
	return r.objectIn(group.GetFrom(groupClass, "parent"))
}

func (r *request) threadGroup(t *thread) { r.writeID(r.groupOf(t)) }
func (r *request) parent(group object)   { r.writeID(r.parentOf(group.Object)) }

// name is that of a group or a module. An unnamed module's is empty.
func (r *request) name(o object) {
	name := o.Get("name")
	if o.Is(groupClass) {
		name = o.GetFrom(groupClass, "name")
	}
	r.out.Text(r.textIn(name))
}

func (r *request) topLevelThreadGroups() {
	var chain []oops.Object
	for group := r.groupOf(r.threads.listed[0]); !group.IsNull() && !slices.Contains(chain, group); group = r.parentOf(group) {
		chain = append(chain, group)
	}
	jdwp.List(r.out, chain[max(0, len(chain)-1):], r.writeID)
}

// children leaves out virtual threads, as the specification says.
func (r *request) children(group object) {
	jdwp.List(r.out, slices.DeleteFunc(slices.Clone(r.threads.listed), func(t *thread) bool {
		return t.isVirtual() || r.groupOf(t) != group.Object
	}), r.writeThread)
	groups := r.filled(group.Object, "groups", "ngroups")
	// From JDK 19, a group holds those that the application made only weakly.
	if group.Has("nweaks") {
		for _, weak := range r.filled(group.Object, "weaks", "nweaks") {
			groups = append(groups, r.objectIn(weak.Get("referent")))
		}
	}
	jdwp.List(r.out, slices.DeleteFunc(groups, oops.Object.IsNull), r.writeID)
}

// filled returns the used part of one of a group's arrays.
func (r *request) filled(group oops.Object, array, count string) (items []oops.Object) {
	elements := r.objectIn(group.GetFrom(groupClass, array))
	for i, n := 0, r.intIn(group.GetFrom(groupClass, count)); i < n && r.err == nil; i++ {
		items = append(items, r.objectIn(elements.At(i)))
	}
	return items
}
