//go:build soak

package arm64

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/armtest"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// collectors have the first release that Debian builds each into.
var collectors = []struct {
	name, options string
	from          jdktest.Release
}{
	{"G1", "-XX:+UseG1GC", 8},
	{"Parallel", "-XX:+UseParallelGC", 8},
	{"Shenandoah", "-XX:+UseShenandoahGC", 17},
	{"ZGC", "-XX:+UseZGC", 17},
}

func TestSoakEveryRelease(t *testing.T) {
	for _, release := range jdktest.ReleasesAndNewest() {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			m := armtest.Boot(t, release)
			t.Run("hung", func(t *testing.T) { checkHung(t, m) })
			t.Run("busy", func(t *testing.T) { checkBusy(t, m) })
			for _, collector := range collectors {
				if release >= collector.from {
					t.Run(collector.name, func(t *testing.T) { checkCollector(t, m, collector.options) })
				}
			}
			if release >= 21 {
				t.Run("virtual", func(t *testing.T) { checkVirtual(t, m, release) })
			}
		})
	}
}

func checkCollector(t *testing.T, m *armtest.Machine, options string) {
	p := m.Start(t, "-Xmx256m -Xbatch "+options+" Leak")
	defer p.Signal(t, "KILL")
	// sa goes first, since the JVM's collection brings stale references up to date.
	m.Text(t, "sa snapshot -o before "+p.PID)
	before := m.Fetch(t, "before")
	satest.Contains(t, satest.Text(t, "verify", before), "No problems")
	dump, histogram := p.Ask(t)
	// On 17 a concurrent collector's histogram counts what is only weakly held, since it collects nothing first.
	histogram = regexp.MustCompile(`(?m)^.*Leak\$Weakly\n`).ReplaceAllString(histogram, "")
	sameRows(t, "Leak", histogram, satest.Text(t, "histo", "--live", before))
	if want, got := satest.ParseDump(dump).Threads, satest.ParseDump(satest.Text(t, "stack", before)).Threads; len(got) < 5 {
		t.Errorf("there are only %d threads", len(got))
	} else {
		for heading, lines := range got {
			if !strings.Contains(heading, " daemon ") && !slices.Equal(want[heading], lines) {
				t.Errorf("%s has %q, and the JVM says %q", heading, lines, want[heading])
			}
		}
	}
}

func checkVirtual(t *testing.T, m *armtest.Machine, release jdktest.Release) {
	const count = 300
	options := "-Xmx256m -XX:+UseZGC -Djdk.virtualThreadScheduler.parallelism=4"
	// With signed return addresses, Debian's 27 crashes by itself as this program starts.
	if release < 27 {
		options += " -XX:UseBranchProtection=standard"
	}
	p := m.Start(t, fmt.Sprint(options, " Virtual ", count))
	defer p.Signal(t, "KILL")
	m.Text(t, "sa snapshot -o virtual "+p.PID)
	core := m.Fetch(t, "virtual")
	dump, parked := satest.JSON[sa.ThreadDump](t, "stack", "--virtual", "--locals", core), 0
	for _, thread := range dump.Threads {
		if thread.Name != "mounted" && slices.ContainsFunc(thread.Frames, func(f sa.Frame) bool { return f.Method == "descend" }) {
			parked++
		}
	}
	if parked != count || len(dump.Deadlocks) != 2 {
		t.Errorf("%d of %d parked threads are found, and %d of 2 deadlocks", parked, count, len(dump.Deadlocks))
	}
	satest.Contains(t, satest.Text(t, "verify", core), "No problems")
}

// checkBusy has Busy's rule: a method of one level is called only by one of the level before.
func checkBusy(t *testing.T, m *armtest.Machine) {
	const dumps = 200
	p := m.Start(t, "Busy")
	defer p.Signal(t, "KILL")
	line := fmt.Sprintf("yes 'stack --json --thread steady --thread reloader' | head -%d | sa shell %s", dumps, p.PID)
	var stacks, whole, running int
	for results := json.NewDecoder(strings.NewReader(m.Run(t, line).Stdout)); results.More(); {
		var dump sa.ThreadDump
		jdktest.Check(t, results.Decode(&dump))
		for _, thread := range dump.Threads {
			frames := thread.Frames
			if len(frames) == 0 && thread.Gap == "" {
				continue
			}
			if stacks++; thread.Gap == "" && frames[len(frames)-1].Class == "java.lang.Thread" {
				whole++
			} else {
				t.Logf("not whole: %s", thread.Gap)
			}
			for i, frame := range frames[:max(len(frames)-1, 0)] {
				if level, ok := strings.CutPrefix(frame.Method, "level"); ok {
					running++
					if caller := frames[i+1].Method; caller != fmt.Sprintf("level%c", level[0]-1) && (level != "1" || caller != "run") {
						t.Errorf("%s cannot call %s", caller, frame.Method)
					}
				}
			}
		}
	}
	t.Logf("%d of %d running stacks are whole", whole, stacks)
	if whole*100 < stacks*99 || running < dumps {
		t.Errorf("%d of %d stacks reach their bottom frame, with %d calls checked", whole, stacks, running)
	}
}
