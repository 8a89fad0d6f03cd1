//go:build soak

package time

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func privateMegabytes(t *testing.T, pid int) int {
	status := jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))(t)
	return jdktest.Must(strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindSubmatch(status)[1])))(t) >> 10
}

// JVMSA_SOAK_TIME shortens it.
func TestSoakProfilingLeavesAJVMUnharmed(t *testing.T) {
	length := jdktest.Must(time.ParseDuration(cmp.Or(os.Getenv("JVMSA_SOAK_TIME"), "10m")))(t)
	for _, collector := range []string{"Serial", "Parallel", "G1", "Shenandoah", "Z"} {
		t.Run(collector, func(t *testing.T) {
			t.Parallel()
			p := jdktest.Require(t, 25).Start(t, "-XX:+Use"+collector+"GC", "Busy")
			cmd, out := satest.Command(t, "profile", p.Target(), "--for", length.String(), "--json"), &strings.Builder{}
			cmd.Stdout = out
			jdktest.Check(t, cmd.Start())
			time.Sleep(length / 5)
			early := privateMegabytes(t, cmd.Process.Pid)
			time.Sleep(length * 7 / 10)
			late := privateMegabytes(t, cmd.Process.Pid)
			if t.Logf("sa had %d MB, and then %d", early, late); late > early*3/2+16 {
				t.Error("sa grows")
			}
			jdktest.Check(t, cmd.Wait())
			checkBusy(t, p, satest.Decode[sa.Profile](t, out.String()))
		})
	}
}
