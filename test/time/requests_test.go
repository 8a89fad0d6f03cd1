package time

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestRequestsOfServers(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"TomcatShop backend 4 10", "JettyShop backend 4 20"} {
		p := jdktest.StartServer(t, command)
		var requests []sa.Request
		jdktest.Eventually(t, "all are being served", func() bool {
			requests = satest.JSON[sa.RequestList](t, "requests", p.Target()).Requests
			return len(requests) == 4
		})
		snapshot := satest.Snapshot(t, p)
		for _, r := range slices.Concat(requests, satest.JSON[sa.RequestList](t, "requests", snapshot).Requests) {
			if r.Text != "GET /backend" || r.Kind != "http" || r.Age <= 0 || r.Age.Hours() > 1 {
				t.Errorf("%s is serving %+v", command, r)
			}
		}
		satest.Contains(t, satest.Text(t, "diagnose", p.Target()), "Caught in it: GET /backend (4 threads)")
	}
}

func TestStatementsOfDrivers(t *testing.T) {
	t.Parallel()
	databases := filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "databases/usr")
	libraries, _ := filepath.Glob(databases + "/lib/*-linux-gnu")
	cmd := jdktest.ServerCommand(t, "Statements "+databases+"/sbin/mariadbd")
	cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	p := jdktest.Require(t, 21).Launch(t, cmd)
	p.Await(t, "READY")
	// The server for PostgreSQL's driver is H2, whose own thread runs the statement too.
	want := []string{
		"GET /h2?token=s3cret", `select nap(3600), ?  ["hunter2"]`, "GET /postgres?token=s3cret",
		`select nap(3601), cast($1 as varchar)  ["hunter2"]`, "GET /maria?token=s3cret", `select sleep(3602), ?  ["hunter2"]`,
	}
	var text string
	defer func() { t.Log(text) }()
	jdktest.Eventually(t, "each statement is shown", func() bool {
		text = satest.Run(t, "requests", p.Target(), "--include", "query,values").Stdout
		return strings.Count(text, "nap(3601)") == 2 && !slices.ContainsFunc(want, func(line string) bool { return !strings.Contains(text, line) })
	})
	if plain := satest.Text(t, "requests", p.Target(), "--json"); strings.Contains(plain, "hunter2") || strings.Contains(plain, "s3cret") {
		t.Errorf("private data was not asked for:\n%s", plain)
	}
}
