//go:build soak

package dump

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakBusyJVM(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, options := range []string{"-Xint", "-XX:TieredStopAtLevel=3", "-XX:-TieredCompilation -XX:-Inline", "-XX:+UseG1GC"} {
			t.Run(options, func(t *testing.T) { dumpBusy(t, jdk, 2000, strings.Fields(options)...) })
		}
	})
}
