package natives_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/jimage"
	"example.com/jvmsa/vm/internal/natives"
	"example.com/jvmsa/vm/internal/obj"
)

var (
	functionStart = regexp.MustCompile(`^[0-9a-f]+ <(\w+)(@.*)?>:`)
	vmFunction    = regexp.MustCompile(`<JVM_(\w+)@`)
	bypassedName  = regexp.MustCompile(`BYPASSED\((\w+)\)`)
)

// nativeFunctions returns each Java_ function of the JDK's libraries,
// with a function of libjvm that it calls and the VM lacks, or "".
func nativeFunctions(t *testing.T, home string) map[string]string {
	t.Helper()
	bypassed, functions := map[string]bool{}, map[string]string{}
	for _, match := range bypassedName.FindAllSubmatch(jdktest.Must(os.ReadFile("../jni/bypassed.h"))(t), -1) {
		bypassed[string(match[1])] = true
	}
	for _, name := range []string{"java", "rmi", "net", "nio", "zip", "jimage"} {
		current := ""
		listing := jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "objdump"), "-d", filepath.Join(home, "lib", "lib"+name+".so")))
		for line := range strings.Lines(listing) {
			if match := functionStart.FindStringSubmatch(line); match != nil {
				current, functions[match[1]] = match[1], ""
			} else if match := vmFunction.FindStringSubmatch(line); match != nil && bypassed[match[1]] {
				functions[current] = match[1]
			}
		}
	}
	return functions
}

// unreachable matches the natives that the interpreter runs itself or C registers, and those that
// the class library calls only on other systems, or with features that the VM says it lacks.
var unreachable = regexp.MustCompile(`/fallback/|LambdaProxyClassArchive|CDS\.dump|Unsafe\.writeback|^java/lang/invoke/(Method|Var)Handle\.|` +
	`Continuation\.(enterSpecial|doYield)|Object\.wait0|\.setContinuation$|` +
	`copyOutBootstrapArguments|getUncompressedObject|discardOOB|MappedMemoryUtils`)

func TestNoNativeMethodOfTheJDKIsLeftWithoutABody(t *testing.T) {
	home := jdktest.Require(t, 25).Home
	functions, inGo := nativeFunctions(t, home), natives.All()
	image := jdktest.Must(jimage.Open(filepath.Join(home, "lib", "modules")))(t)
	mangle, checked := strings.NewReplacer("_", "_1", "/", "_", ".", "_", "$", "_00024"), 0
	for module, resource := range image.All() {
		if !strings.HasSuffix(resource, ".class") || resource == "module-info.class" || module != "java.base" && module != "java.rmi" {
			continue
		}
		data := jdktest.Must(image.Resource(module, resource))(t)
		class := jdktest.Must(classfile.Parse(data, classfile.Options{Trusted: true, Preview: true}))(t)
		for _, m := range class.Methods {
			name := class.Name + "." + m.Name
			if !m.Flags.Has(classfile.Native) || inGo[name] != nil || inGo[name+m.Descriptor] != nil || unreachable.MatchString(name) {
				continue
			}
			checked++
			if lacking, inC := functions["Java_"+mangle.Replace(name)]; lacking != "" {
				t.Errorf("%s would call JVM_%s", name, lacking)
			} else if !inC && module == "java.base" {
				t.Errorf("%s has no body", name)
			}
		}
	}
	if checked < 300 {
		t.Errorf("only %d natives are in C", checked)
	}
}

// A library is not loaded at all if it imports a function that is missing.
func TestEveryImportOfTheJDKIsDefined(t *testing.T) {
	defined := string(jdktest.Must(os.ReadFile("../jni/bypassed.h"))(t)) + string(jdktest.Must(os.ReadFile("../jni/libjvm.c"))(t))
	imports := 0
	for _, path := range jdktest.Must(filepath.Glob(filepath.Join(jdktest.Require(t, 25).Home, "lib", "*.so")))(t) {
		if filepath.Base(path) == "libverify.so" { // which HotSpot alone loads
			continue
		}
		library := jdktest.Must(elf.Open(path))(t)
		for _, symbol := range jdktest.Must(library.ImportedSymbols())(t) {
			name, ofVM := strings.CutPrefix(symbol.Name, "JVM_")
			if imports += int(obj.Bool(ofVM)); ofVM && !strings.Contains(defined, "BYPASSED("+name+")") && !strings.Contains(defined, symbol.Name+"(") {
				t.Errorf("%s imports %s", path, symbol.Name)
			}
		}
		library.Close()
	}
	if imports < 100 {
		t.Errorf("only %d imports were found", imports)
	}
}
