package rt

import (
	"errors"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/verify"
)

func (t *Thread) verify(c *Class) {
	options := t.VM.Options
	if c.File == nil || options.SkipVerification || c.Loader == t.VM.Boot && !options.VerifyBoot {
		return
	}
	var refused *classfile.Error
	if errors.As(verify.Class(c.File, hierarchy{t, c}), &refused) {
		t.Throw(string(refused.Class), "%s", refused.Message)
	}
}

// A hierarchy shows the verifier the classes that one class can see.
type hierarchy struct {
	t        *Thread
	verified *Class
}

// Load throws rather than fails.
func (h hierarchy) Load(name string) (verify.Type, error) {
	if name == h.verified.File.Name {
		return verifierType{h.verified, h.verified}, nil
	}
	return verifierType{h.t.LoadClass(h.verified.Loader, name), h.verified}, nil
}

type verifierType struct{ class, verified *Class }

func (v verifierType) Name() string      { return v.class.File.Name }
func (v verifierType) IsInterface() bool { return v.class.IsInterface() }

func (v verifierType) Super() verify.Type {
	if v.class.Super == nil {
		return nil
	}
	return verifierType{v.class.Super, v.verified}
}

func (v verifierType) ProtectedElsewhere(name, descriptor string) bool {
	var (
		holder *Class
		flags  classfile.Flags
	)
	if descriptor[0] != '(' {
		if f := v.class.LookupField(name, descriptor); f != nil {
			holder, flags = f.Class, f.Flags
		}
	} else if m := v.class.LookupMethod(name, descriptor); m != nil {
		holder, flags = m.Class, m.Flags
	}
	return flags.Has(classfile.Protected) && (holder.Loader != v.verified.Loader || holder.Package() != v.verified.Package())
}
