package heap

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestQuestionsOfAHeap(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{8, 25} {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			t.Parallel()
			p := jdktest.Require(t, release).Start(t, "-Xint", "-XX:+UseSerialGC", "-Xmn32m", "Orders")
			snapshot, dump := satest.Snapshot(t, p), filepath.Join(t.TempDir(), "dump")
			loaders(t, snapshot)
			p.Jcmd(t, "GC.heap_dump", dump)
			p.Send(t, "")
			p.Await(t, "READY")
			for _, target := range []string{p.Target(), snapshot, dump} {
				queries(t, target)
				references(t, target)
				wasted(t, target)
				retainedByClass(t, target)
			}
			badQueries(t, snapshot)
			for _, earlier := range []string{snapshot, dump} {
				classes := satest.JSON[sa.Histogram](t, "histo", p.Target(), "--live", "--since", earlier).Classes
				if row := rowOf(classes, "Orders$Note"); row.Added != 500 || row.Growth != 500*16 || rowOf(classes, "Orders$Line").Class != "" {
					t.Errorf("the notes have changed by %+v, and the lines by %+v", row, rowOf(classes, "Orders$Line"))
				}
			}
		})
	}
}

func rowOf(classes []sa.ClassCount, name string) sa.ClassCount {
	if i := slices.IndexFunc(classes, func(c sa.ClassCount) bool { return c.Class == name }); i >= 0 {
		return classes[i]
	}
	return sa.ClassCount{}
}

func queries(t *testing.T, target string) {
	t.Helper()
	ask := func(flags ...string) sa.ObjectList {
		return satest.JSON[sa.ObjectList](t, append([]string{"objects", target, "Orders.Order", "--subclasses"}, flags...)...)
	}
	for where, want := range map[string]int64{
		`attributes["user"] == "alice" && id > 3`:             299,
		`attributes["user"] == null`:                          2400,
		`attributes["size"] == 7 && attributes.size == 2`:     600,
		`"user" in attributes and len(attributes) == 2`:       600,
		`customer.country != "NZ"`:                            1000,
		`(customer?.country ?? "none") == "none"`:             1000,
		`status == "OPEN" && !urgent`:                         500,
		`boxed > 2900`:                                        90,
		`any(lines, .quantity == 3)`:                          750,
		`lines[0].quantity == 0 && digits[2] == 3`:            750,
		`rate == 0.1 && grade == "b" && price < 1`:            4,
		`state endsWith "线" && state.length == 9`:             3000,
		`wrapping == "red"`:                                   30,
		`id < Orders.LIMIT`:                                   90,
		`let n = id % 1000; n == 1 || this == Orders.byId[5]`: 4,
	} {
		if got := ask("--where", where); *got.Count != want || len(got.Objects) != int(want) {
			t.Errorf("%d objects have %s in %s, and not %d", *got.Count, where, target, want)
		}
	}
	if got := ask("--sum", "huge"); got.Sum != "27670116110564327421000" || len(got.Objects) > 0 {
		t.Errorf("the sum is %s, beside %d objects", got.Sum, len(got.Objects))
	}
	groups := ask("--group-by", "customer.country", "--sum", "price")
	if len(groups.Groups) != 2 || groups.Groups[0].Key != "PE" || groups.Groups[0].Sum != "374875" || groups.Skipped != 1000 {
		t.Errorf("the groups are %+v, and %d are skipped", groups.Groups, groups.Skipped)
	}
	var rows []string
	top := ask("--sort", "price", "--limit", "2", "--show", "id", "--show", "customer.country")
	for _, o := range top.Objects {
		rows = append(rows, *(*o.Values)[0].Text+" "+*(*o.Values)[1].Text)
	}
	if !slices.Equal(rows, []string{"2999 null", "2998 PE"}) || *top.Count != 3000 {
		t.Errorf("the dearest of %d are %v", *top.Count, rows)
	}
}

func badQueries(t *testing.T, target string) {
	t.Helper()
	for where, phrase := range map[string]string{
		`false && prize > 3`:         "no field prize; its fields are id, huge, price",
		`customer.county == "NZ"`:    "no field county; its fields are country",
		`id >`:                       "column",
		`id`:                         "true or false",
		`state > 3`:                  "invalid operation",
		`state.isEmpty()`:            "no method can be called",
		`timezone("/etc/passwd")`:    "no method can be called",
		`len(1..id * 100000000) > 0`: "memory budget",
	} {
		satest.Run(t, "objects", target, "Orders.Order", "--where", where).Fails(t, command.WrongUsage, phrase)
	}
}

func references(t *testing.T, target string) {
	t.Helper()
	fields := map[string]int{}
	for _, r := range satest.JSON[sa.ReferrerList](t, "refs", target, "Orders.customers[0]").Referrers {
		fields[strings.TrimSpace(r.Field+" "+r.Strength)]++
	}
	if fmt.Sprint(fields) != "map[0:1 customer:1000 referent weak:1]" {
		t.Errorf("a customer is referred to by %v", fields)
	}
	var routes []string
	for _, route := range satest.JSON[sa.Path](t, "path", target, "Orders.Line").Routes {
		holder := slices.IndexFunc(route.Steps, func(s sa.Step) bool { return s.Field == "byId" || s.Field == "archive" })
		routes = append(routes, fmt.Sprint(route.Steps[max(0, holder)].Field, " ", route.Count))
	}
	if !slices.Equal(routes, []string{"byId 1980", "archive 990", "byId 20", "archive 10"}) {
		t.Errorf("the lines are held by %v", routes)
	}
	// A frame has the last link too.
	last := satest.JSON[sa.ObjectList](t, "objects", target, "Orders.Link", "--where", "next == null").Objects[0].Address
	satest.Contains(t, satest.Text(t, "path", target, last.String()), ".head", ".next × 999")
	satest.Contains(t, satest.Text(t, "path", target, "Orders.Link"), "1,000 of 1,000 instances")
	satest.Contains(t, satest.Text(t, "path", target, "Orders.Link.class"), "class Orders$Link")
}

func wasted(t *testing.T, target string) {
	t.Helper()
	counts := map[string]int64{}
	for _, w := range satest.JSON[sa.WasteList](t, "waste", target, "--limit", "1000").Waste {
		if holder, own := strings.CutPrefix(w.HeldBy, "Orders.archive[*]."); own {
			counts[w.Kind+" "+holder] += w.Count
			if holder == "state" && w.Values[0].Text != "shipped 线" {
				t.Errorf("the states are %+v", w.Values)
			}
		}
	}
	// The first copy of a value is no waste, and may be one of these.
	for what, want := range map[string]int64{
		"duplicate-strings state": 1000, "duplicate-arrays digits": 1000, "empty-collections tags": 1000, "sparse-collections lines": 1000,
	} {
		if got := counts[what]; got != want && (got != want-1 || !strings.HasPrefix(what, "duplicate")) {
			t.Errorf("there are %d %s among %v", got, what, counts)
		}
	}
}

func retainedByClass(t *testing.T, target string) {
	t.Helper()
	classes := satest.JSON[sa.Histogram](t, "histo", target, "--retained").Classes
	if links := rowOf(classes, "Orders$Link"); links.Retained != links.Bytes+1000*1016 {
		t.Errorf("the links are %+v", links)
	}
}

func loaders(t *testing.T, target string) {
	t.Helper()
	list := satest.JSON[sa.ClassList](t, "classes", target, "Orders$Plugin", "--loaders").Loaders
	if len(list) != 2 {
		t.Fatalf("the loaders are %+v", list)
	}
	kept, dropped := list[0].Use, list[1].Use
	if !kept.Alive || kept.Retained < 500_000 || kept.Classes != 1 || dropped.Alive || dropped.Metaspace < 500 {
		t.Errorf("the loader that is kept is %+v, and the other %+v", kept, dropped)
	}
}
