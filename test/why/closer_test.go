package why

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// showsTheRequest checks what Request.java leaves to be seen.
func showsTheRequest(t *testing.T, p *jdktest.Process) {
	t.Helper()
	satest.Contains(t, satest.Text(t, "stack", p.Target(), "--thread", "handler", "--locals", "--thread-locals"),
		`path = "/orders"`, "id = 1099511627776", "share = 0.25", " {1, 2}", "unit = DAYS", "grade = 'A'",
		"Request.CONTEXT = java.util.HashMap@", `{"trace"="7f3a"}`, "Request.USER = Request$User@", `{name="ada", age=36}`)

	found := satest.JSON[sa.ExceptionList](t, "exceptions", p.Target(), "no stock").Exceptions
	if len(found) != 1 || found[0].Count != 4 || found[0].Cause.Message != "disk full" {
		t.Fatalf("want the four failures as one; got %+v", found)
	}
	satest.Contains(t, satest.Text(t, "exceptions", p.Target(), "disk full"), "4 like the one", "Caused by: java.io.IOException: disk full")
	ring := satest.JSON[sa.ExceptionList](t, "exceptions", p.Target(), "chicken").Exceptions
	if len(ring) != 1 || ring[0].Cause == nil || ring[0].Cause.Message == ring[0].Message || ring[0].Cause.Cause != nil {
		t.Errorf("want each of two that cause each other once; got %+v", ring)
	}
	// Nobody has asked for the cause's trace, which is the same.
	for _, e := range []sa.Exception{found[0], *found[0].Cause} {
		var got []string
		for _, f := range e.Frames {
			got = append(got, fmt.Sprint(f.Class, ".", f.Method, ":", f.Line))
		}
		if diff := cmp.Diff(p.Facts["trace"], got); diff != "" {
			t.Errorf("%s (-getStackTrace +sa):\n%s", e.Class, diff)
		}
	}
}

func TestVariablesAndExceptions(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Request")
		showsTheRequest(t, p)
		satest.Contains(t, strings.ToLower(satest.Text(t, "events", p.Target(), "GC")), "heap before gc", "heap after gc")
		showsTheRequest(t, jdk.Start(t, "-Xcomp", "-XX:CompileCommand=compileonly,Request::*", "Request"))
	})
}

func TestGroupsCountIdenticalStacks(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Stuck", "contention")
	dump := satest.JSON[sa.ThreadDump](t, "stack", "--group", p.Target())
	total := 0
	for _, group := range dump.Groups {
		total += group.Count
	}
	if top := dump.Groups[0]; top.Count != 5 || total != len(dump.Threads) || len(top.Frames[0].Locks) != 1 ||
		slices.ContainsFunc(top.Threads, func(r sa.Ref) bool { return !strings.HasPrefix(r.Name, "contention-") }) {
		t.Errorf("%d of %d threads; the first group is %+v", total, len(dump.Threads), top)
	}
	satest.Contains(t, satest.Text(t, "stack", "--group", "--count", "2", "--interval", "0", p.Target()), `5 threads: "contention-0"`, "Did not move", "- waiting to lock")
	if twice := satest.Text(t, "stack", "--count", "2", "--interval", "0", "--json", p.Target()); strings.Contains(twice, "null") {
		t.Errorf("an empty list is null: %q", matches(twice, `(.*null)`)[0])
	}
	satest.Run(t, "stack", "--group", "--locals", p.Target()).Fails(t, command.WrongUsage, "--locals")
}

func TestTheInstancesOfAnInterface(t *testing.T) {
	t.Parallel()
	for _, release := range jdktest.Releases {
		classes := map[string]bool{}
		for _, o := range satest.JSON[sa.ObjectList](t, "objects", satest.Recorded(release), "java.util.Collection", "--subclasses").Objects {
			classes[o.Class] = true
		}
		// These reach it only through List and Set, or through a superclass.
		if !classes["java.util.ArrayList"] || !classes["java.util.Collections$EmptySet"] || classes["java.util.HashMap"] {
			t.Errorf("on %d the collections are %v", release, classes)
		}
	}
}

func TestRecordedSnapshots(t *testing.T) {
	t.Parallel()
	for _, release := range jdktest.Releases {
		outcome := satest.Run(t, "diagnose", satest.Recorded(release), "--json")
		first(t, satest.Decode[sa.Diagnosis](t, outcome.Stdout).Findings, "deadlock")
	}
}
