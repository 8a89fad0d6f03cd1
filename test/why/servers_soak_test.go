//go:build soak

package why

import (
	"os"
	"testing"

	"example.com/jvmsa/internal/satest"
)

func TestSoakABusyDatabaseGetsNoFalseAlarm(t *testing.T) {
	const looks = 60
	p := server(t, "h2")
	for range looks {
		file := satest.Snapshot(t, p)
		for _, target := range []string{p.Target(), file} {
			if findings := diagnose(t, target); len(findings) > 0 {
				t.Errorf("%+v", findings)
			}
		}
		os.Remove(file)
	}
}
