package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	objects "example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
)

// followRoots goes from what explains an object best to what explains it least.
func (o *Owners) followRoots(incomplete bool) error {
	threads := o.placeThreads()
	var locals []threadLocal
	stages := []func(){
		func() { o.offerStatics(threads) },
		func() { locals = o.offerThreadLocals(threads) },
		func() { o.offerThreads(threads) },
		o.offerTheRest,
	}
	for _, stage := range stages {
		stage()
		if err := o.drain(); err != nil {
			return err
		}
	}
	err := o.followWeak()
	if err == nil && incomplete {
		err = o.followUnreached()
	}
	for _, local := range locals {
		if key := o.PlaceOf(local.key); key != nil {
			local.values.Label = key.Holder()
		}
	}
	return err
}

// give makes an object the place's, unless it has one. It is for when no worker runs.
func (o *Owners) give(addr Address, s step, strength oops.Strength) (place *Place, given bool) {
	w, n := o.workers[0], o.set.NodeOf(addr)
	if n == 0 || o.owner[n] != 0 {
		return o.PlaceOf(addr), false
	}
	h, err := w.reader.Header(addr)
	if err != nil || h.Size == 0 {
		_ = w.tracer.note(err) // an interruption is met again
		return nil, false
	}
	l := link{place: o.placeOf(h.Object, s, strength), held: true}
	w.claim(&l, n, h)
	w.settle(&l)
	return l.place, true
}

// offerRoot is give, and notes the root as a referrer where it does not give the object its name.
func (o *Owners) offerRoot(addr Address, kind PlaceKind, label string) *Place {
	s := step{o.Top, kind, label}
	place, _ := o.give(addr, s, oops.Strong)
	if place != nil && place.Kind != Inside && (place.Kind != kind || place.Label != label) {
		object, _ := o.tracer.model.Object(addr) // it has been read
		from := o.placeFor(s, object.Klass, oops.Strong)
		if from != place {
			o.referrers[referrerKey{from: from, to: place}]++
		}
	}
	return place
}

var digits = regexp.MustCompile(`[0-9]+`)

// placeThreads comes first, since a static field that leads to a thread does not explain what the thread holds.
// Their references are not followed yet.
func (o *Owners) placeThreads() (threads []offer) {
	for _, root := range o.tracer.roots.Roots {
		if root.Kind != roots.Thread || root.Thread == nil || root.Object != root.Thread.Object {
			continue
		}
		if place, given := o.give(root.Object, step{
			o.Top, Thread, digits.ReplaceAllString(root.Thread.Name, "*"),
		}, oops.Strong); given {
			threads = append(threads, offer{place, root.Object})
			place.pending, place.queued, o.queue = nil, false, nil
		}
	}
	return threads
}

func (o *Owners) offerStatics(threads []offer) {
	for _, root := range o.tracer.roots.Roots {
		if root.Kind == roots.Class {
			o.give(root.Object, step{o.Top, Other, "a class"}, oops.Strong)
		}
	}
	// The classes of an application that has a loader of its own are as lasting as any.
	for _, t := range threads {
		loader, _ := oops.ValueOf(o.tracer.model.Object(t.object)).Get("contextClassLoader").Object()
		if !loader.IsNull() {
			o.give(loader.Address, step{parent: o.Top, kind: Loader}, oops.Strong)
		}
	}
}

// A threadLocal is a place that is named once its key has one.
type threadLocal struct {
	key    Address
	values *Place
}

func (o *Owners) offerThreadLocals(threads []offer) (unnamed []threadLocal) {
	names := map[*Place]string{}
	for _, t := range threads {
		thread, _ := o.tracer.model.Object(t.object) // it has been read
		for _, field := range []string{"threadLocals", "inheritableThreadLocals"} {
			// What cannot be read here is met again through the thread's fields.
			_ = thread.EachThreadLocalEntry(field, func(key oops.Object, value oops.Value) {
				held, _ := value.Object()
				switch place := o.PlaceOf(key.Address); {
				case held.IsNull():
				case key.IsNull():
					o.offerRoot(held.Address, ThreadLocal, "<a collected ThreadLocal>")
				case place != nil:
					if names[place] == "" {
						names[place] = place.Holder()
					}
					o.offerRoot(held.Address, ThreadLocal, names[place])
				default:
					values := o.offerRoot(held.Address, ThreadLocal, "<a "+key.Klass.Name+">")
					if values != nil && values.Kind == ThreadLocal {
						unnamed = append(unnamed, threadLocal{key.Address, values})
					}
				}
			})
		}
	}
	return unnamed
}

func (o *Owners) offerThreads(threads []offer) {
	for _, t := range threads {
		l := link{place: t.place, pending: []Address{t.object}}
		o.workers[0].enqueue(&l)
	}
	// The outermost frame that has an object is the one that it belongs to.
	for _, root := range slices.Backward(o.tracer.roots.Roots) {
		if root.Kind == roots.Stack && !jdkClass.MatchString(root.Holder) {
			o.offerRoot(root.Object, Frame, root.Holder)
		} else if root.Kind == roots.JNIGlobal {
			o.offerRoot(root.Object, Other, "a JNI global handle")
		}
	}
}

func (o *Owners) offerTheRest() {
	for _, root := range slices.Backward(o.tracer.roots.Roots) {
		s := step{o.Top, Other, "the VM"}
		switch root.Kind {
		case roots.Stack:
			s.kind, s.label = Frame, root.Holder
		case roots.JNILocal:
			s.label = "a JNI local handle"
		}
		o.give(root.Object, s, oops.Strong)
	}
}

// followWeak follows soft references, and then those of finalizers. Each may lead to more of both.
func (o *Owners) followWeak() error {
	for len(o.weak[oops.Soft])+len(o.weak[oops.Final]) > 0 {
		strength := oops.Soft
		if len(o.weak[strength]) == 0 {
			strength = oops.Final
		}
		references := o.weak[strength]
		o.weak[strength] = nil
		slices.SortFunc(references, func(a, b offer) int { return cmp.Compare(a.object, b.object) })
		for _, r := range references {
			reference, _ := o.tracer.model.Object(r.object) // it has been read
			referent, err := reference.GetFrom("java.lang.ref.Reference", "referent").Object()
			if _ = o.workers[0].tracer.note(err); referent.IsNull() || o.PlaceOf(referent.Address) != nil {
				continue
			}
			s := r.place.stepTo(referent.Klass, o.traitsOf(referent.Klass), "referent", nil)
			if strength == oops.Final {
				s = step{o.Top, Other, "the finalizer, which has yet to run"}
			}
			o.give(referent.Address, s, max(strength, r.place.Strength))
		}
		if err := o.drain(); err != nil {
			return err
		}
	}
	return nil
}

// followUnreached starts from the objects that nothing refers to, and then from those that are left in rings.
func (o *Owners) followUnreached() error {
	const label = "something that the dump has lost"
	referred, tracer := &Set{}, o.workers[0].tracer
	eachUnreached := func(visit objects.Visitor) error {
		return objects.Each(tracer.model.Universe, o.set, o.progress, func(r *objects.Reader, h objects.Header) error {
			if o.PlaceOf(h.Address) != nil {
				return nil
			}
			return visit(r, h)
		})
	}
	err := eachUnreached(func(r *objects.Reader, h objects.Header) error {
		return tracer.Each(r, h, func(_ Slot, target Address) {
			if o.set.Has(target) {
				referred.Add(target)
			}
		})
	})
	for _, inRings := range []bool{false, true} {
		places := map[*oops.Klass]*link{}
		err = cmp.Or(err, eachUnreached(func(_ *objects.Reader, h objects.Header) error {
			if referred.Has(h.Address) == inRings {
				if places[h.Klass] == nil {
					places[h.Klass] = &link{place: o.placeFor(step{o.Top, Other, label}, h.Klass, oops.Strong), held: true}
				}
				o.workers[0].claim(places[h.Klass], o.set.NodeOf(h.Address), h)
			}
			return nil
		}))
		for _, l := range places {
			o.workers[0].settle(l)
		}
		err = cmp.Or(err, o.drain())
	}
	return err
}

// staleCopies is how many loaders must have the same classes to count as stale, where they do not say so themselves.
const staleCopies = 3

// staleLoaders finds those that have been closed or stopped, or of which there are many alike.
func staleLoaders(u *oops.Universe) map[Address]bool {
	classes, _ := u.Loaded() // the roots have the gap
	first := map[oops.Object]string{}
	for _, k := range classes {
		if loader, _ := k.Loader(); !loader.IsNull() && !k.IsArray() && !k.IsHidden() {
			first[loader] = min(cmp.Or(first[loader], k.Name), k.Name)
		}
	}
	stale, alike := map[Address]bool{}, map[string][]Address{}
	for loader, class := range first {
		closed, says := isClosed(loader)
		if stale[loader.Address] = closed; !says {
			alike[loader.Klass.Name+" "+class] = append(alike[loader.Klass.Name+" "+class], loader.Address)
		}
	}
	for _, loaders := range alike {
		for _, loader := range loaders {
			stale[loader] = stale[loader] || len(loaders) >= staleCopies
		}
	}
	return stale
}

// isClosed also reports whether a loader that is not closed can be taken at its word.
func isClosed(loader oops.Object) (closed, says bool) {
	if state, _ := loader.Get("state").Object(); state.Is("org.apache.catalina.LifecycleState") {
		name, _ := state.Get("name").Text()
		return strings.HasPrefix(name, "STOP") || strings.HasPrefix(name, "DESTROY"), true
	}
	if loader.Is("java.net.URLClassLoader") {
		closed, _ = loader.GetFrom("java.net.URLClassLoader", "ucp").Get("closed").Bool()
	}
	return closed, false
}
