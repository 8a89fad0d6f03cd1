package rt

import (
	"errors"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/verify"
)

func (t *Thread) verifyIfAsked(c *meta.Class) {
	options := t.VM.Options
	if c.File != nil && (options.VerifyBoot || options.VerifyRemote && !c.Loader.IsBoot()) {
		t.Verify(c, c.File)
	}
}

// Verify checks a class file, which is a class's own or is to replace that.
func (t *Thread) Verify(c *meta.Class, file *classfile.Class) {
	t.throwRefusal(verify.Class(file, hierarchy{t, c}))
}

// throwRefusal throws what the parser or the verifier has found, if anything.
func (t *Thread) throwRefusal(err error) {
	if refusal, ok := errors.AsType[*classfile.Error](err); ok {
		t.Throw(string(refusal.Class), "%s", refusal.Message)
	}
}

// A hierarchy shows the verifier the classes that one class can see.
type hierarchy struct {
	t        *Thread
	verified *meta.Class
}

// Load throws rather than fails.
func (h hierarchy) Load(name string) (verify.Type, error) {
	if name == h.verified.File.Name {
		return verifierType{h.verified, h.verified}, nil
	}
	return verifierType{h.t.LoadClass(h.verified.Loader, name), h.verified}, nil
}

type verifierType struct{ class, verified *meta.Class }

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
		holder *meta.Class
		flags  classfile.Flags
	)
	if descriptor[0] != '(' {
		if f := v.class.LookupField(name, descriptor); f != nil {
			holder, flags = f.Class, f.Flags
		}
	} else if m := v.class.LookupMethod(name, descriptor); m != nil {
		holder, flags = m.Class, m.Flags
	}
	return flags.Has(classfile.Protected) && !holder.InSamePackage(v.verified)
}
