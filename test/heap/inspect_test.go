package heap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestObjects(t *testing.T) {
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xmx256m", "-Xbatch", "Leak")
		for name, check := range map[string]func(*testing.T, *jdktest.Process){
			"values": checkValues, "collections": checkCollections, "mistakes": checkMistakes,
			"paths": checkPaths, "loaders": checkLoaders, "bytecode": checkBytecode, "counters": checkCounters,
		} {
			t.Run(name, func(t *testing.T) { check(t, p) })
		}
	})
}

func TestOddValues(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Odd")
		for _, path := range []string{"Odd.page[2]", "Odd.cache[key]", "Odd.surrogate", "Odd.high", "Odd.low"} {
			if got := satest.JSON[sa.Inspection](t, "inspect", p.Target(), path).Value; got.Text == nil || *got.Text != p.Fact(t, path) {
				t.Errorf("%s is %s; want %s", path, satest.Text(t, "inspect", p.Target(), path), p.Fact(t, path))
			}
		}
		if got := len(satest.JSON[sa.PropertyList](t, "props", p.Target()).Properties); fmt.Sprint(got) != p.Fact(t, "properties") {
			t.Errorf("there are %d of the %s properties", got, p.Fact(t, "properties"))
		}
	})
}

func checkValues(t *testing.T, p *jdktest.Process) {
	satest.Contains(t, satest.Text(t, "inspect", p.Target(), `Leak.cache["key 3"]`),
		"shadowed = 1\n", "shadowed = 2\n", "paid = true", "level = -3", "grade = 'é'", "count = -300", "id = 1099511627776", "ratio = 1.5", "price = -2.25",
		`note = "secret 线😀"`, "boxed = 7", "colour = GREEN", "nothing = null", "numbers = int[] of 3")
	for path, want := range map[string]string{
		`Leak.cache["key 3"].items[42].number`: "42", `Leak.cache['key 3'].numbers[1]`: "-2", "Leak.humongous.length": "3145728",
		"Leak.Colour.RED": "RED", "Leak$Colour.RED.ordinal": "0", `Leak.collections[TreeMap][85899345940]`: "20",
	} {
		if got := satest.JSON[sa.Inspection](t, "inspect", p.Target(), path).Value.Text; got == nil || *got != want {
			t.Errorf("%s is not %s", path, want)
		}
	}
}

func checkCollections(t *testing.T, p *jdktest.Process) {
	var want []string
	for i := 20; i < 50; i++ {
		want = append(want, fmt.Sprint(i))
	}
	all := satest.JSON[sa.Inspection](t, "inspect", p.Target(), "Leak.collections", "--depth", "2").Value.Entries
	if len(all) != 19 {
		t.Errorf("there are %d of the 19 collections", len(all))
	}
	for _, collection := range all {
		var got []string
		for _, entry := range collection.Value.Entries {
			collection.Value.Elements = append(collection.Value.Elements, entry.Value)
		}
		for _, element := range collection.Value.Elements {
			got = append(got, *element.Text)
		}
		if name := *collection.Key.Text; strings.Contains(name, "Hash") && !strings.HasPrefix(name, "Linked") {
			slices.Sort(got)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", *collection.Key.Text, diff)
		}
	}
}

func checkMistakes(t *testing.T, p *jdktest.Process) {
	for path, phrase := range map[string]string{
		"Nope.cache": "no loaded class", "Leak.nope": "has no field nope", `Leak.cache["nope"]`: "not among the 50 entries",
		`Leak.cache["key 1"].nothing.x`: "nothing is null", "Leak.humongous[-1]": "outside an array", "0x1000": "no object at",
	} {
		satest.Run(t, "inspect", p.Target(), path).Fails(t, command.NoAnswer, phrase)
	}
	satest.Run(t, "inspect", p.Target(), "Leak.cache[").Fails(t, command.WrongUsage, "a step is")
	satest.Run(t, "path", p.Target(), "Leak.softly.referent").Fails(t, command.NoAnswer, "only soft, weak")
}

func checkPaths(t *testing.T, p *jdktest.Process) {
	describe := func(object string) string {
		path := satest.JSON[sa.Path](t, "path", p.Target(), object)
		words := []string{path.Root.Kind, path.Root.Holder}
		for _, step := range path.Steps {
			words = append(words, step.Field)
		}
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	}
	only := func(class string) string {
		return satest.JSON[sa.ObjectList](t, "objects", p.Target(), class, "--live").Objects[0].Address.String()
	}
	for object, want := range map[string]string{
		`Leak.cache["key 3"].items[42]`: `^class cache table \d+ (next )*value items elementData 42$`,
		only("Leak.InFrame"):            `^stack Leak.interpreted$`,
		only("Leak.InCompiledFrame"):    `^stack Leak.compiled$`,
	} {
		if got := describe(object); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("the path to %s is %q; want %s", object, got, want)
		}
	}
	satest.Contains(t, satest.Text(t, "retained", p.Target()), "static Leak.cache", "static Leak.chain", "static Leak.humongous")
}

func checkLoaders(t *testing.T, p *jdktest.Process) {
	loaders := satest.JSON[sa.ClassList](t, "classes", p.Target(), "Leak$Loaded").Loaders
	if len(loaders) < 2 {
		t.Fatalf("%d loaders have the class", len(loaders))
	}
	satest.Run(t, "objects", p.Target(), "Leak.Loaded").Fails(t, command.WrongUsage, "--loader", "URLClassLoader")
	if found := satest.JSON[sa.ObjectList](t, "objects", p.Target(), "Leak.Loaded", "--loader", loaders[0].Address.String()).Objects; len(found) != 1 {
		t.Errorf("one loader's class has %d instances", len(found))
	}
	satest.Run(t, "path", p.Target(), "Leak.Loaded").Fails(t, command.WrongUsage, "--loader")
	if steps := satest.JSON[sa.Path](t, "path", p.Target(), "Leak.Loaded.class", "--loader", loaders[0].Address.String()).Steps; steps[len(steps)-1].Class != "java.lang.Class" {
		t.Errorf("the path to one loader's class is %+v", steps)
	}
}

func checkCounters(t *testing.T, p *jdktest.Process) {
	theirs, ours := p.Jcmd(t, "PerfCounter.print"), satest.Text(t, "counters", p.Target())
	// jcmd starts with the pid, and makes up counters from the header of their table.
	if want, got := strings.Count(theirs, "\n")-1-strings.Count(theirs, "sun.perfdata."), strings.Count(ours, "\n"); want != got {
		t.Errorf("jcmd has %d counters, and sa %d", want, got)
	}
	satest.Contains(t, ours, regexp.MustCompile(`(?m)^(java\.property\.|sun\.rt\.(createVm|javaCommand)|sun\.gc\.collector\.\d\.(name|invoc)).*$`).FindAllString(theirs, -1)...)
}
