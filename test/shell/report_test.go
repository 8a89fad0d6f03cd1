package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func reportOf(t *testing.T, target string, flags ...string) (file, html string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "report.html")
	written := satest.JSON[sa.Written](t, append([]string{"report", target, "-o", file}, flags...)...)
	if html = string(jdktest.Must(os.ReadFile(file))(t)); written.Bytes != int64(len(html)) {
		t.Errorf("the report has %d bytes, and is said to have %d", len(html), written.Bytes)
	}
	return file, html
}

func (b *browser) shows(selector string, want ...string) {
	b.Helper()
	if diff := cmp.Diff(append([]string{}, want...), b.texts(selector)); diff != "" {
		b.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func (b *browser) loadedOnly(file string) {
	b.Helper()
	if !slices.Equal(b.loaded, []string{"file://" + file}) || b.complaints != nil {
		b.Errorf("the page loaded %q, and the browser complained of %q", b.loaded, b.complaints)
	}
}

func TestTheReportInABrowser(t *testing.T) {
	t.Parallel()
	jdk := jdktest.Require(t, 25)

	t.Run("of 2,000 threads, with markup for names", func(t *testing.T) {
		names := []string{`<script>document.title = "ran"</script>`, `"><img src=x onerror="document.title = 'ran'">`, `</pre></ul><!-- &amp; 线程 🧵`}
		args := []string{"-Xss256k", "Crowd", "2000"}
		for _, name := range names {
			args = append(args, inHex(name))
		}
		p := jdk.Start(t, args...)
		file, _ := reportOf(t, p.Target())
		b := openBrowser(t)
		b.open(file)
		b.shows(".group:first-child .count", "2000")
		b.shows("#findings p.card", "No fault was found, but these are worth a look.")
		b.shows("#findings .finding .badge", "note: unmoved")
		if count := b.texts("#count")[0]; !strings.HasPrefix(count, fmt.Sprintf("2,%03d threads in ", len(p.Facts["thread"])-2000)) {
			t.Errorf("the JVM has %d threads, and the page %s", len(p.Facts["thread"]), count)
		}
		for _, name := range names {
			b.search(name[:8])
			b.shows(shownNames, name)
		}
		b.search("WORKER-199")
		b.shows(".group .count", "11")
		b.search("worker-*99")
		b.shows(".group .count", "20")
		b.search("crowd.descend")
		b.shows(".group .count", "2000", "3")
		b.search("nothing has this")
		b.shows(".group")
		if title, scripts := eval[string](b, "document.title"), eval[int](b, `document.querySelectorAll("script, img").length`); title != "Crowd · sa report" || scripts != 1 {
			t.Errorf("the title is %q, and there are %d scripts and images", title, scripts)
		}
		b.loadedOnly(file)
	})

	t.Run("of deadlocks", func(t *testing.T) {
		core := satest.Snapshot(t, jdk.Start(t, "Hung"))
		file, _ := reportOf(t, core)
		b := openBrowser(t)
		b.open(file)
		b.shows("main section:first-of-type .critical .badge", "deadlock", "deadlock", "deadlock")
		b.shows(".deadlock figcaption", "A deadlock holds up 3 threads", "A deadlock holds up 2 threads", "A deadlock holds up 2 threads")
		b.click("figure .node:not(.cycle)")
		b.comesToList("bystander")
		b.click(".filters .blocked")
		b.settle()
		blocked := satest.JSON[sa.ThreadList](t, "threads", core, "--state", "BLOCKED").Threads
		satest.Contains(t, b.texts("#count")[0], fmt.Sprint(len(blocked), " threads in"))

		// The largest class has its share of the treemap, and the tiles fill it.
		heap := satest.JSON[sa.Histogram](t, "histo", core)
		shares := eval[[]float64](b, `{ const area = (e) => { const r = e.getBoundingClientRect(); return r.width * r.height };
			[...document.querySelectorAll(".treemap div")].map((e) => area(e) / area(e.parentNode)) }`)
		var sum float64
		for _, share := range shares {
			sum += share
		}
		if off := slices.Max(shares) - float64(heap.Classes[0].Bytes)/float64(heap.Bytes); max(off, -off, sum-1, 1-sum) > 0.01 {
			t.Errorf("the largest tile is off by %.3f, and the tiles cover %.3f", off, sum)
		}
		b.loadedOnly(file)
	})
}

func TestTheReportKeepsSecretsUnlessAsked(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Ddb.password=secret-property", "Secretive", "secret-argument")
		core := satest.Snapshot(t, p)
		for target, flags := range map[string][]string{p.Target(): nil, core: {"--no-heap"}} {
			_, html := reportOf(t, target, flags...)
			if satest.Contains(t, html, "db.password", "Secretive.holdUp"); strings.Contains(html, "secret-") {
				t.Errorf("the report has %q", matches(html, `(.{0,60}secret-\w+)`))
			}
		}
		_, html := reportOf(t, core, "--include", "strings,secrets")
		if got := slices.Compact(matches(html, `(secret-\w+)`)); !slices.Contains(got, "secret-string") || slices.Contains(got, "secret-property") {
			t.Errorf("with strings, the report has %q", got)
		}
		_, html = reportOf(t, core, "--include", "props,secrets")
		if got := slices.Compact(matches(html, `(secret-\w+)`)); !slices.Equal(got, []string{"secret-property"}) {
			t.Errorf("with props, the report has %q", got)
		}
		for _, kinds := range []string{"args", "props,args"} {
			_, html = reportOf(t, core, "--include", kinds, "--no-heap")
			if satest.Contains(t, html, "-Ddb.password=***", "Secretive secret-argument"); strings.Contains(html, "secret-property") {
				t.Errorf("with %s, the report has the password", kinds)
			}
		}
		satest.Run(t, "report", core, "-o", "-", "--include", "all").Fails(t, command.WrongUsage, "args, props, secrets, strings")
	})
}
