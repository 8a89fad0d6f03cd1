//go:build soak

package targets

import (
	"os"
	"regexp"
	"strconv"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakDamagedCores(t *testing.T) {
	damageCores(t, 2000)
	// Every run was in this process, so its peak bounds them all.
	status := jdktest.Must(os.ReadFile("/proc/self/status"))(t)
	peak := jdktest.Must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1])))(t) << 10
	if t.Logf("the peak was %d MB", peak/1e6); peak > 1e9 {
		t.Error("that is over 1 GB")
	}
}

func TestSoakKillingSa(t *testing.T) { runAndKill(t, 1000, 10) }
