package classfile_test

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jimage"
)

// jdkClasses returns the class files of JDK 25 whose names have a prefix.
func jdkClasses(t testing.TB, prefix string) map[string][]byte {
	t.Helper()
	image, err := jimage.Open(filepath.Join(jdktest.Require(t, 25).Home, "lib", "modules"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	classes := map[string][]byte{}
	for module, resource := range image.All() {
		if name, ok := strings.CutSuffix(resource, ".class"); ok && name != "module-info" && strings.HasPrefix(name, prefix) {
			if classes[name], err = image.Resource(module, resource); err != nil {
				t.Fatal(err)
			}
		}
	}
	return classes
}

func TestParsesEveryClassOfTheJDK(t *testing.T) {
	for name, data := range jdkClasses(t, "") {
		class, err := classfile.Parse(data, classfile.Options{Preview: true})
		if err != nil {
			t.Fatal(err)
		}
		if class.Name != name {
			t.Errorf("%s is named %s", name, class.Name)
		}
		for _, method := range class.Methods {
			for bci, code := 0, method.Code.Bytes; bci < len(code); {
				length := classfile.InstructionLength(code, bci)
				if length == 0 {
					t.Fatalf("%s.%s: bad instruction at %d", name, method.Name, bci)
				}
				bci += length
			}
		}
	}
}

func BenchmarkParse(b *testing.B) {
	classes := jdkClasses(b, "java/lang/")
	size := 0
	for _, data := range classes {
		size += len(data)
	}
	for name, trusted := range map[string]bool{"trusted": true, "checked": false} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, data := range classes {
					if _, err := classfile.Parse(data, classfile.Options{Trusted: trusted, Preview: true}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
