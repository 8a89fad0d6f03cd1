package roots

import (
	"cmp"
	"errors"

	"example.com/jvmsa/sa/internal/oops"
)

// addClasses makes a root of each class that can never be unloaded, and links the others to what keeps them.
func (s *Set) addClasses() error {
	classes, err := s.model.Loaded()
	for _, k := range classes {
		err = cmp.Or(err, s.addClass(k))
	}
	return err
}

func (s *Set) addClass(k *oops.Klass) error {
	mirror, err := k.Mirror()
	loader, loaderErr := k.Loader()
	// A dump that is cut short may lack the loader, which then counts as one that stays.
	if errors.Is(loaderErr, oops.ErrAbsent) {
		loaderErr = nil
	}
	if err := cmp.Or(err, loaderErr); err != nil {
		return err
	}
	switch {
	case k.IsHidden():
		// Even its loader does not keep it.
		s.Unloadable[k] = mirror.Address
	case isBuiltIn(loader):
		s.add(Root{Kind: Class, Object: mirror.Address})
	default:
		s.Unloadable[k] = mirror.Address
		s.link(loader, mirror)
	}
	if k.IsArray() {
		return nil
	}
	super := oops.Object{}
	if k.Super != nil {
		super, err = k.Super.Mirror()
	}
	s.link(mirror, super)
	s.link(mirror, loader)
	constants, constantsErr := k.ResolvedConstants()
	s.link(mirror, constants)
	return cmp.Or(err, constantsErr)
}

func (s *Set) link(from, to oops.Object) {
	if !to.IsNull() {
		s.Links[from.Address] = append(s.Links[from.Address], to.Address)
	}
}

func isBuiltIn(loader oops.Object) bool {
	return loader.IsNull() || loader.Is("jdk.internal.loader.BuiltinClassLoader") ||
		loader.Is("sun.misc.Launcher$AppClassLoader") || loader.Is("sun.misc.Launcher$ExtClassLoader")
}
