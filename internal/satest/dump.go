package satest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A Dump is a thread dump's text, less what differs between two dumps of a hung JVM.
type Dump struct {
	// Threads have their lines by their heading.
	Threads map[string][]string
	// Deadlocks have the sorted edges of each cycle.
	Deadlocks []string
	JNI       string
}

var (
	times = regexp.MustCompile(` cpu=\S+ elapsed=\S+`)
	// Up to 17, jcmd forgets the end of this line.
	gluedLine = regexp.MustCompile(`(scalar replaced> \(a \S+\))\t`)
	// These wake on a timer, and on a loaded machine stay runnable for long enough to be seen so.
	timedWaker = regexp.MustCompile(`(?m)^("(?:C\d CompilerThread\d+|VM Periodic Task Thread)" .* nid=\S+) runnable`)
	edge       = regexp.MustCompile(`(?m)^"(.*)":\n  waiting .*\n  which is held by "(.*)"`)
)

// ParseDump reads the output of jcmd's Thread.print, or of sa stack.
func ParseDump(text string) Dump {
	text = gluedLine.ReplaceAllString(times.ReplaceAllString(text, ""), "$1\n\t")
	text = timedWaker.ReplaceAllString(text, "$1 waiting on condition")
	sections := strings.Split(text, "Found one Java-level deadlock:")
	dump := Dump{Threads: map[string][]string{}}
	var heading string
	for line := range strings.Lines(sections[0]) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, `"Attach Listener"`):
			// It is busy for jcmd, and idle for sa.
			heading, _, _ = strings.Cut(line, " tid=")
		case strings.HasPrefix(line, `"`):
			heading = line
			dump.Threads[heading] = nil
		case strings.HasPrefix(line, "JNI global"):
			dump.JNI = line
		case line != "" && heading != "":
			dump.Threads[heading] = append(dump.Threads[heading], line)
		}
	}
	for _, section := range sections[1:] {
		edges := edge.FindAllStringSubmatch(section, -1)
		// jcmd may start with a thread that only waits behind the cycle, which ends where it began.
		first := slices.IndexFunc(edges, func(e []string) bool { return e[1] == edges[len(edges)-1][2] })
		var cycle []string
		for _, e := range edges[max(first, 0):] {
			cycle = append(cycle, e[0])
		}
		slices.Sort(cycle)
		dump.Deadlocks = append(dump.Deadlocks, strings.Join(cycle, "\n"))
	}
	slices.Sort(dump.Deadlocks)
	return dump
}

// SameDump checks sa's thread dump against jcmd's.
func SameDump(t testing.TB, jcmd, sa string) {
	t.Helper()
	want, got := ParseDump(jcmd), ParseDump(sa)
	for heading, lines := range want.Threads {
		// jcmd does not know the object of a compiled Object.wait, and sa does.
		if i := slices.Index(lines, "- waiting on <no object reference available>"); i >= 0 && i < len(got.Threads[heading]) {
			if ours := got.Threads[heading][i]; strings.HasPrefix(ours, "- waiting on <0x") {
				lines[i] = ours
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want.Threads) == 0 {
		t.Errorf("the dumps differ (-jcmd +sa):\n%s", diff)
	}
}
