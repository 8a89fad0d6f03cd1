//go:build soak

package targets

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakDamagedCores(t *testing.T) {
	highWater := regexp.MustCompile(`VmHWM:\s+(\d+)`)
	for _, release := range recordedReleases {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			most := 0
			// Every run is in this process, so its peak bounds theirs.
			damageCores(t, release, 2000, func(what string) {
				peak := jdktest.Must(strconv.Atoi(string(highWater.FindSubmatch(jdktest.Must(os.ReadFile("/proc/self/status"))(t))[1])))(t) << 10
				if most = max(most, peak); peak > 1e9 {
					t.Errorf("%s takes %d MB", what, peak/1e6)
					// Start the next one afresh.
					debug.FreeOSMemory()
					jdktest.Check(t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
				}
			})
			t.Logf("the peak was %d MB", most/1e6)
		})
	}
}

func TestSoakKillingSa(t *testing.T) { runAndKill(t, 1000, 10) }

func TestSoakDamagedHeapDumps(t *testing.T) {
	for _, release := range []jdktest.Release{8, 17, 25} {
		damageDump(t, recordedDump(t, release), 1000)
	}
}
