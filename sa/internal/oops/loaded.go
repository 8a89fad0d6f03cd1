package oops

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

type loaderData struct {
	_       types.Struct `vm:"ClassLoaderData"`
	Loader  Address      `vm:"_class_loader"`
	Next    Address      `vm:"_next"`
	Klasses Address      `vm:"_klasses,optional"`
}

// WellKnown returns one of the few classes that the VM exports, such as "Thread".
func (u *Universe) WellKnown(name string) (*Klass, error) {
	if u.Store != nil {
		if k, _ := u.BootClass("java.lang." + name); k != nil {
			return k, nil
		}
		return nil, ErrAbsent
	}
	field, ok := u.DB.Field("vmClasses::_klasses[static_cast<int>(vmClassID::" + name + "_klass_knum)]")
	if !ok {
		field, ok = u.DB.Field("SystemDictionary::_well_known_klasses[SystemDictionary::" + name + "_klass_knum]")
	}
	if !ok {
		return nil, debugger.Errorf(debugger.Unsupported, "this JVM does not export its class %s", name)
	}
	addr, err := u.Memory.Pointer(field.Address)
	if err != nil {
		return nil, err
	}
	if addr == 0 {
		return nil, debugger.Errorf(debugger.Unsupported, "the JVM is still starting, and has no classes yet; try again")
	}
	return u.Klass(addr)
}

// Loaded lists every class and array type. With an error, it lists those that could be read.
// The caller must not change the list.
func (u *Universe) Loaded() ([]*Klass, error) { return u.loaded() }

// BootClass finds a class of the JDK by name, and returns nil if it is not loaded.
func (u *Universe) BootClass(name string) (*Klass, error) {
	all, err := u.Loaded()
	if i := slices.IndexFunc(all, func(k *Klass) bool { return k.Name == name }); i >= 0 {
		return all[i], nil
	}
	return nil, err
}

// Named finds the classes with a name, in which a dot may stand for a dollar sign.
func (u *Universe) Named(name string) ([]*Klass, error) {
	all, err := u.Loaded()
	var exact, loose []*Klass
	dotted := strings.ReplaceAll(name, "$", ".")
	for _, k := range all {
		if k.Name == name {
			exact = append(exact, k)
		} else if len(k.Name) == len(name) && strings.ReplaceAll(k.Name, "$", ".") == dotted {
			loose = append(loose, k)
		}
	}
	switch {
	case exact != nil:
		return exact, nil
	case loose != nil:
		return loose, nil
	}
	return nil, err
}

// A klassSet gathers classes, and keeps the first error without stopping for it.
type klassSet struct {
	u    *Universe
	seen map[Address]bool
	list []*Klass
	err  error
}

// add returns nil at the end of a list, for a class already seen, and for one that is unreadable.
func (s *klassSet) add(addr Address) *Klass {
	if addr == 0 || s.seen[addr] {
		return nil
	}
	s.seen[addr] = true
	k, err := s.u.Klass(addr)
	if s.note(err) {
		return nil
	}
	if k.Address == addr {
		s.list = append(s.list, k)
	}
	return k
}

// addLinked adds the classes of one loader.
func (s *klassSet) addLinked(addr Address) {
	for addr != 0 && !s.loopsAt(addr) && s.add(addr) != nil {
		link, err := types.Read[struct {
			Next Address `vm:"Klass::_next_link"`
		}](s.u.DB, addr)
		s.note(err)
		addr = link.Next
	}
}

func (s *klassSet) note(err error) (failed bool) {
	if s.err == nil {
		s.err = err
	}
	return err != nil
}

func (u *Universe) loadedKlasses() ([]*Klass, error) {
	s := &klassSet{u: u, seen: map[Address]bool{}}
	if u.DB.Has("ClassLoaderData::_klasses") {
		s.addByLoader()
	} else {
		s.note(cmp.Or(u.DB.Require("Klass::_subklass"), u.DB.Require("Klass::_next_sibling")))
		s.addByHierarchy()
	}
	// A class that is still being parsed, or the scratch copy of a redefined one, is not a class yet.
	classes := slices.DeleteFunc(s.list, func(k *Klass) bool {
		state, _, err := k.InitState()
		return s.note(err) || state == Allocated || k.raw.Mirror == 0
	})
	return classes, s.err
}

func (s *klassSet) addByLoader() {
	graph, err := types.Globals[struct {
		Head Address `vm:"ClassLoaderDataGraph::_head"`
	}](s.u.DB)
	s.note(err)
	for addr := graph.Head; addr != 0 && !s.loopsAt(addr); {
		s.seen[addr] = true
		data, err := types.Read[loaderData](s.u.DB, addr)
		if s.note(err) {
			return
		}
		s.addLinked(data.Klasses)
		addr = data.Next
	}
}

// loopsAt notes a list that comes back on itself, since what should have followed is lost.
func (s *klassSet) loopsAt(addr Address) bool {
	return s.seen[addr] && s.note(corrupt("the list of classes loops at %v", addr))
}

func (s *klassSet) addByHierarchy() {
	object, err := s.u.WellKnown("Object")
	if s.note(err) {
		return
	}
	s.add(object.Address)
	universe, _ := s.u.DB.Type("Universe")
	for _, field := range universe.Fields {
		if strings.HasSuffix(field.Name, "ArrayKlassObj") {
			primitiveArray, err := s.u.Memory.Pointer(field.Address)
			s.note(err)
			s.add(primitiveArray)
		}
	}
	for i := 0; i < len(s.list); i++ {
		k := s.list[i]
		s.add(k.raw.Subklass)
		s.add(k.raw.NextSibling)
		// Array types are not in the hierarchy, but hang on their elements'.
		array, err := k.arrayType()
		s.note(err)
		s.add(array)
	}
}

func (k *Klass) arrayType() (Address, error) {
	if !k.IsArray() {
		raw, err := k.instance()
		return raw.Arrays, err
	}
	raw, err := types.Read[struct {
		Higher Address `vm:"ArrayKlass::_higher_dimension"`
	}](k.u.DB, k.Address)
	return raw.Higher, err
}

// Descendant finds a subclass by the names on the way down to it, which is
// quicker than listing every class. It returns nil if one is not loaded.
func (k *Klass) Descendant(names ...string) (*Klass, error) {
	s := &klassSet{u: k.u, seen: map[Address]bool{}}
	for _, name := range names {
		for k = s.add(k.raw.Subklass); k != nil && k.Name != name; {
			k = s.add(k.raw.NextSibling)
		}
		if k == nil {
			break
		}
	}
	return k, s.err
}
