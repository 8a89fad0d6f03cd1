package vm_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

// checkGenerated compares the programs of a range of seeds. Each prints one line.
func checkGenerated(t *testing.T, first, count int, modes ...mode) {
	var source, calls strings.Builder
	for seed := first; seed < first+count; seed++ {
		source.WriteString(generateClass(seed))
		fmt.Fprintf(&calls, "System.out.println(\"seed %d: \" + G%[1]d.run());\n", seed)
	}
	fmt.Fprintf(&source, "class Generated { public static void main(String[] args) {\n%s} }\n", &calls)
	dir := t.TempDir()
	build(t, jdktest.Require(t, 25).Tool("javac"), "-nowarn", "-d", dir, writeFile(t, "Generated.java", source.String()))
	expectAsHotSpot(t, modes, 0, asIs, "-cp", dir, "Generated")
}

func TestGeneratedPrograms(t *testing.T) {
	t.Parallel()
	checkGenerated(t, 0, 30, interpreted, batch, compiled, stressed)
}
