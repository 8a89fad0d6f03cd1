package armtest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/jvmsa/internal/satest"
)

// options keep cores small and free of this machine's names, and make SIGQUIT print a histogram after the threads.
const options = "-Xmx64m -Xss512k -XX:ReservedCodeCacheSize=32m -XX:CompressedClassSpaceSize=32m -XX:+PerfDisableSharedMem " +
	"-XX:+UnlockExperimentalVMOptions -XX:+PrintClassHistogram -Duser.name=app -Duser.home=/opt/app -cp /opt/app"

// A Process is a test program in the machine.
type Process struct {
	PID     string
	machine *Machine
}

// Launch starts a test program, and does not wait for it. One runs at a time.
func (m *Machine) Launch(t testing.TB, args string) *Process {
	t.Helper()
	// The program lives until its stdin closes, which a pipe that it holds both ends of never does.
	line := "rm -f in log core*; mkfifo in; env -i MALLOC_ARENA_MAX=1 /usr/bin/java %s %s <>in >log 2>&1 3>&- & echo $!"
	return &Process{strings.TrimSpace(m.Text(t, fmt.Sprintf(line, options, args))), m}
}

// Start runs a test program until it prints READY.
func (m *Machine) Start(t testing.TB, args string) *Process {
	t.Helper()
	p := m.Launch(t, args)
	p.await(t, "^READY")
	return p
}

// await returns all that the program has printed, once a line of that matches a pattern.
func (p *Process) await(t testing.TB, pattern string) string {
	t.Helper()
	const line = "until grep -q '%s' log; do kill -0 %s || { cat log >&2; exit 1; }; sleep 0.3; done; cat log"
	return p.machine.Text(t, fmt.Sprintf(line, pattern, p.PID))
}

// Ask returns the JVM's own thread dump, and the histogram that it prints after a collection, which moves objects.
// It can be asked once.
func (p *Process) Ask(t testing.TB) (dump, histogram string) {
	t.Helper()
	p.machine.Text(t, "kill -QUIT "+p.PID)
	_, printed, _ := strings.Cut(p.await(t, "^Total "), "Full thread dump")
	dump, histogram, _ = strings.Cut(printed, " #instances ")
	// What follows the threads is of no use here.
	dump, _, _ = strings.Cut(dump, "\nHeap\n")
	return dump, histogram
}

// Signal sends a signal that ends the process, and waits for that.
func (p *Process) Signal(t testing.TB, name string) {
	t.Helper()
	p.machine.Text(t, fmt.Sprint("kill -", name, " ", p.PID))
	p.Wait(t)
}

// Wait waits for the process to end. Any core is then the file "core".
func (p *Process) Wait(t testing.TB) {
	t.Helper()
	p.machine.Text(t, fmt.Sprintf("while kill -0 %s; do sleep 0.2; done; [ ! -e core.%[1]s ] || mv core.%[1]s core", p.PID))
}

var dispatcher = regexp.MustCompile(`(?m)^("Signal Dispatcher".* nid=\w+) .*`)

// SameDump is that of satest, less the activity of the thread that is busy printing the JVM's own.
func SameDump(t testing.TB, jvm, sa string) {
	t.Helper()
	satest.SameDump(t, dispatcher.ReplaceAllString(jvm, "$1"), dispatcher.ReplaceAllString(sa, "$1"))
}
