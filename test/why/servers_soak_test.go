//go:build soak

package why

import (
	"os"
	"testing"

	"example.com/jvmsa/internal/jdktest"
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

func TestSoakEveryWedgedServerIsNamed(t *testing.T) { namesEachWedge(t, wedges) }

// There are more clients than workers, and more workers than connections.
func TestSoakLoadedServersGetNoFalseAlarm(t *testing.T) {
	const runs = 500
	for _, command := range []string{"TomcatShop healthy 16 10", "JettyShop healthy 16 12", "NettyShop healthy 16 2"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			p := jdktest.StartServer(t, command)
			for range runs {
				if findings := diagnose(t, p.Target()); len(findings) > 0 {
					t.Errorf("%+v", findings)
				}
			}
		})
	}
}

func TestSoakReportedHangsAreNamedOnEveryRelease(t *testing.T) {
	namesEach(t, jdktest.Require(t, 21), "ReportedLately", lateReports)
	namesEach(t, jdktest.Require(t, 25), "ReportedLast", lastReports)
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		if namesEach(t, jdk, "Reported", reports); jdk.Release == 8 {
			settles(t, jdk.Start(t, "Reported", "recursiveCompute"), "spin", "ConcurrentHashMap")
		}
	})
}
