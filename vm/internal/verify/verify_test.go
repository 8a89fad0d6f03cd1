package verify_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jimage"
	"example.com/jvmsa/vm/internal/verify"
)

// library finds classes in the JDK's image.
type library struct {
	image    *jimage.Image
	parsed   map[string]*classfile.Class
	verified *classfile.Class
}

func openLibrary(t testing.TB) *library {
	t.Helper()
	image, err := jimage.Open(filepath.Join(jdktest.Require(t, 25).Home, "lib", "modules"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	return &library{image: image, parsed: map[string]*classfile.Class{}}
}

func (l *library) read(name string) []byte {
	module, _ := l.image.ModuleOf(classfile.PackageOf(name))
	data, _ := l.image.Class(module, name)
	return data
}

func (l *library) Load(name string) (verify.Type, error) {
	if name == l.verified.Name {
		return libraryType{l, l.verified}, nil
	}
	if l.parsed[name] == nil {
		class, err := classfile.Parse(l.read(name), classfile.Options{Name: name, Trusted: true, Preview: true})
		if err != nil {
			return nil, err
		}
		l.parsed[name] = class
	}
	return libraryType{l, l.parsed[name]}, nil
}

type libraryType struct {
	library *library
	class   *classfile.Class
}

func (t libraryType) Name() string      { return t.class.Name }
func (t libraryType) IsInterface() bool { return t.class.Flags.Has(classfile.Interface) }

func (t libraryType) Super() verify.Type {
	if t.class.SuperName == t.library.verified.Name && t.class == t.library.verified {
		return nil // a loader would have refused the cycle
	}
	super, _ := t.library.Load(t.class.SuperName)
	return super
}

func (t libraryType) ProtectedElsewhere(name, descriptor string) bool {
	return classfile.PackageOf(t.class.Name) != classfile.PackageOf(t.library.verified.Name) &&
		slices.ContainsFunc(t.class.Methods, func(m classfile.Method) bool {
			return m.Name == name && m.Descriptor == descriptor && m.Flags.Has(classfile.Protected)
		})
}

// check parses and verifies a class. What it accepts, the VM's analyses must cope with.
func (l *library) check(data []byte, infer bool) error {
	class, err := classfile.Parse(data, classfile.Options{Preview: true})
	if err != nil {
		return err
	}
	if l.verified = class; infer {
		class.Major = classfile.Java5
		class.Methods = slices.DeleteFunc(class.Methods, func(m classfile.Method) bool { return callsInterfaceDirectly(class, m.Code.Bytes) })
	}
	if err := verify.Class(class, l); err != nil {
		return err
	}
	for i := range class.Methods {
		if m := &class.Methods[i]; m.Code.Bytes != nil && bytecode.References(&class.Pool, m).At(0).Depth != 0 {
			return errors.New("operands at the start of a method")
		}
	}
	return nil
}

// callsInterfaceDirectly finds the one instruction that version 49 cannot have.
func callsInterfaceDirectly(class *classfile.Class, code []byte) bool {
	for bci := 0; bci+2 < len(code); bci++ {
		if op := code[bci]; (op == classfile.OpInvokestatic || op == classfile.OpInvokespecial) &&
			class.Pool.Tag(bytecode.PoolIndex(code, bci)) == classfile.TagInterfaceMethodref {
			return true
		}
	}
	return false
}

func TestAcceptsJavaBase(t *testing.T) {
	l, count := openLibrary(t), 0
	for module, resource := range l.image.All() {
		name, ok := strings.CutSuffix(resource, ".class")
		if !ok || module != "java.base" || name == "module-info" {
			continue
		}
		count++
		for _, infer := range []bool{false, true} {
			if err := l.check(l.read(name), infer); err != nil {
				t.Errorf("%s (inferring: %v): %v", name, infer, err)
			}
		}
	}
	if count < 5000 {
		t.Errorf("found only %d classes", count)
	}
}

var victims = []string{"java/util/concurrent/Exchanger", "java/util/Optional", "java/io/BufferedInputStream", "java/util/zip/ZipFile$CleanableResource"}

func (l *library) expectNoCrash(t *testing.T, data []byte, infer bool) (accepted bool) {
	err := l.check(data, infer)
	if refused := (*classfile.Error)(nil); err != nil && !errors.As(err, &refused) {
		t.Fatal(err)
	}
	return err == nil
}

func damage(t *testing.T, rounds int) {
	l, random, accepted := openLibrary(t), rand.New(rand.NewPCG(1, 2)), 0
	for round := range rounds {
		data := slices.Clone(l.read(victims[round%len(victims)]))
		if random.IntN(4) == 0 {
			data[7] = byte(classfile.Java4 + random.IntN(3))
		}
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		if l.expectNoCrash(t, data, random.IntN(2) == 0) {
			accepted++
		}
	}
	if accepted == 0 || accepted > rounds/2 {
		t.Errorf("accepted %d of %d damaged classes", accepted, rounds)
	}
}

func TestDamagedClassesGetErrors(t *testing.T) { damage(t, 30_000) }

func FuzzClass(f *testing.F) {
	l := openLibrary(f)
	for _, name := range victims {
		f.Add(l.read(name), false)
		f.Add(l.read(name), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, infer bool) { l.expectNoCrash(t, data, infer) })
}
