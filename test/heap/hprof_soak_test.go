//go:build soak

package heap

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakArrayOverTwoGigabytes(t *testing.T) {
	dumpRedefined(t, jdktest.Require(t, 25), 3<<30/8, "-Xmx4g", "-XX:+UseG1GC")
}
