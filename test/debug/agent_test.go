// Package debug tests sa debug with debuggers that are not ours.
package debug

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestAnswersAreThoseOfTheJDKsAgent(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		agent := "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"
		if jdk.Release >= 21 {
			agent += ",includevirtualthreads=y"
		}
		p := jdk.Start(t, agent, "-Xint", "Debugged")
		questions := satest.Debugger(t, "Questions", p.Fact(t, "Listening"))
		server := satest.Debug(t, p.Target())
		questions.Send(t, server.Address)
		questions.Await(t, "READY")
		answers := func(file string) []string {
			return strings.Split(string(jdktest.Must(os.ReadFile(filepath.Join(questions.Dir, file)))(t)), "\n")
		}
		theirs, ours := answers("first"), answers("second")
		// Compared as values, the lines are shown whole.
		if diff := cmp.Diff(theirs, ours, cmp.Comparer(func(a, b string) bool { return a == b })); diff != "" {
			t.Errorf("the answers differ (-agent +sa):\n%s", diff)
		}
		satest.Contains(t, strings.Join(ours, "\n"), "page.jsp", "long -1099511627776", "thread listener owns at: [Object")
		if notes := server.Stop(t); strings.Contains(notes, "no answer") || strings.Contains(notes, "incomplete") {
			t.Error(notes)
		}
	})
}
