//go:build bench

package bench

import (
	"fmt"
	"path/filepath"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestDiagnosis(t *testing.T) {
	p := jdktest.Require(t, 25).Start(t, "-Xss256k", "Crowd", "2000")
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	jdktest.Output(t, sa("snapshot", p.Target(), "-o", snapshot)())
	compare := func(kind, core string) {
		fmt.Printf("A diagnosis of 2000 threads, from %s\n", kind)
		stack := measure(t, "sa stack", 11, sa("stack", core))
		ratio("diagnose over stack", over(measure(t, "sa diagnose", 11, sa("diagnose", core)), stack), "2 or less")
	}
	compare("a snapshot", snapshot)
	compare("a kernel core", p.Abort(t))
}
