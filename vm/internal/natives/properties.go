package natives

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

func init() {
	register("jdk/internal/util/SystemProps$Raw", table{"vmProperties": vmProperties})
}

// vmProperties returns keys and values in turn. A later key wins.
func vmProperties(t *rt.Thread, _ rt.Args) obj.Value {
	jdk := t.VM.JDK
	libraryPath := os.Getenv("LD_LIBRARY_PATH") + ":/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	pairs := []string{
		"java.home", jdk.Home,
		"sun.boot.library.path", filepath.Join(jdk.Home, "lib"),
		"java.library.path", strings.TrimPrefix(libraryPath, ":"),
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", "25",
		"java.vm.name", config.VMName,
		"java.vm.vendor", "jvmsa",
		"java.vm.version", jdk.Version,
		"java.vm.info", t.VM.Options.Mode(),
		"jdk.debug", "release",
	}
	if t.VM.Options.UseCompiler {
		pairs = append(pairs, "sun.management.compiler", "jvmsa compiler")
	}
	for _, property := range t.VM.Options.Properties {
		pairs = append(pairs, property.Key, property.Value)
	}
	for i, text := range pairs {
		pairs[i] = classfile.FromUTF8(text)
	}
	return t.NewStrings(pairs).Value()
}
