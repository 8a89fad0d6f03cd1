//go:build soak

package text

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakEveryCrashOnEveryRelease(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) { sameCauses(t, jdk, crashes) })
}

func TestSoakEveryHangOnEveryRelease(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, line := range []string{"Hung", "-Xint Stuck abandonedRead initialiser starvedStages exit", "-Xint Ailing finalizer"} {
			agreesWithItsDumps(t, jdk.Start(t, strings.Fields(line)...))
		}
	})
}
