package meta

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Constraints record which loaders must agree on the class of a name.
type Constraints struct {
	sync.Mutex
	byName map[string][]*constraint
}

type constraint struct {
	loaders []*Loader
	class   *Class // nil until one of them has loaded it
}

func (all *Constraints) find(name string, l *Loader) *constraint {
	for _, c := range all.byName[name] {
		if slices.Contains(c.loaders, l) {
			return c
		}
	}
	return nil
}

func (all *Constraints) Add(name string, a, b *Loader) (satisfiable bool) {
	all.Lock()
	defer all.Unlock()
	var sides [2]*constraint
	for i, l := range []*Loader{a, b} {
		if sides[i] = all.find(name, l); sides[i] == nil {
			sides[i] = &constraint{loaders: []*Loader{l}}
		}
		if sides[i].class == nil {
			sides[i].class = l.Loaded(name)
		}
	}
	first, second := sides[0], sides[1]
	switch {
	case first == second, first.class != nil && a.Loaded(name) == first.class && b.Loaded(name) == first.class:
		return true
	case first.class == nil:
		first.class = second.class
	case second.class != nil && second.class != first.class:
		return false
	}
	first.loaders = append(first.loaders, second.loaders...)
	if all.byName == nil {
		all.byName = map[string][]*constraint{}
	}
	others := slices.DeleteFunc(all.byName[name], func(c *constraint) bool { return c == first || c == second })
	all.byName[strings.Clone(name)] = append(others, first)
	return true
}

// Admit makes a class a loader's answer for its name, unless the loader has one or a
// constraint asks for another. One lock covers both, so no new constraint can miss the class.
func (all *Constraints) Admit(l *Loader, c *Class) (answer *Class, allowed bool) {
	all.Lock()
	defer all.Unlock()
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier := l.visible[c.Name]; earlier != nil {
		return earlier, true
	}
	if known := all.find(c.Name, l); known != nil {
		if known.class = cmp.Or(known.class, c); known.class != c {
			return known.class, false
		}
	}
	l.visible[c.Name] = c
	return c, true
}

// Forget drops an unloaded loader, and the classes that it defined.
func (all *Constraints) Forget(dead *Loader) {
	all.Lock()
	defer all.Unlock()
	for name, list := range all.byName {
		list = slices.DeleteFunc(list, func(c *constraint) bool {
			if c.class != nil && c.class.Loader == dead {
				c.class = nil
			}
			c.loaders = slices.DeleteFunc(c.loaders, func(l *Loader) bool { return l == dead })
			return len(c.loaders) < 2
		})
		if all.byName[name] = list; len(list) == 0 {
			delete(all.byName, name)
		}
	}
}
