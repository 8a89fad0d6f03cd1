package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// matches returns what a pattern's groups find in a text, sorted.
func matches(text, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, strings.Join(match[1:], " "))
	}
	slices.Sort(found)
	return found
}

// 8 has no jhsdb, and that of conda-forge's 11 and 21 fails on its own JVM's stacks.
func TestSameAsJhsdbOnOneCore(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{17, 25} {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			t.Parallel()
			jdk := jdktest.Require(t, release)
			core := jdk.Start(t, "-Dwith.spaces=a = b", "-XX:MaxTenuringThreshold=7", "-XX:+UseSerialGC", "Finalizing").Abort(t)
			for _, c := range []struct {
				args     string
				patterns []string
			}{
				{"jinfo", []string{`(?m)^(\S+ = [^\\\n]*)`, `(-XX:\S+)`, `(Command line: .*)`, `(?m)^([\w ]+:)$`}},
				{"jsnap --all", []string{`(?m)^([\w.]+=.*)$`}},
				// A hidden class has another name in jhsdb than in Java.
				{"jmap --histo", []string{`(?m)^\d+:\t\t(\d+\t\d+\t\S+?)(?:[+/]0x\w+)?$`, `(Total : .*)`}},
				{"jmap --finalizerinfo", []string{`(Number of .*: 7)`, `(?m)^(\d+\t.*)`}},
				{"jstack", []string{`(?m)^"(main|Finalizer)"`, `(Finalizing\S+)\(.*(?:line=|java:)(\d+)`}},
			} {
				args := append(strings.Fields(c.args), "--exe", jdk.Tool("java"), "--core", core)
				theirs := exec.Command(jdk.Tool("jhsdb"), append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}, args...)...)
				want, got := jdktest.Output(t, theirs), satest.Text(t, args...)
				// jhsdb takes the class that fills gaps in the heap for int[].
				got = strings.Replace(got, "jdk.internal.vm.FillerElement[]", "int[]", 1)
				for _, pattern := range c.patterns {
					if diff := cmp.Diff(matches(want, pattern), matches(got, pattern)); diff != "" || matches(want, pattern) == nil {
						t.Errorf("%s differs in %s (-jhsdb +sa):\n%s", c.args, pattern, diff)
					}
				}
			}
		})
	}
}

func TestJhsdbCommandsOnEveryRelease(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-XX:+UseG1GC", "Finalizing")
		dir := t.TempDir()
		for args, phrase := range map[string]string{
			"jstack --locks --mixed": "Locked ownable synchronizers", "jinfo --flags": "-XX:MaxHeapSize=67108864 ", "jinfo --sysprops": "\njava.home = ",
			"jsnap": "java.threads.live=", "jmap": "libjvm.so\n", "jmap --heap": "G1", "jmap --clstats": "AppClassLoader\n",
			"jmap --finalizerinfo": "\n7\tFinalizing$Queued\n", "jmap --binaryheap --dumpfile " + dir + "/a.bin": "a.bin",
		} {
			satest.Contains(t, satest.Text(t, append(strings.Fields(args), "--pid", p.Target())...), phrase)
		}

		array := regexp.MustCompile(`0x\w+`).FindString(satest.Text(t, "inspect", p.Target(), "Finalizing.large", "--limit", "1"))
		script := [][2]string{
			{"attach " + p.Target(), ""}, {"verbose true", ""}, {"echo false", ""},
			{"where -a", "Finalizing$Slow.finalize"}, {"pstack", "libjvm.so"}, {"thread -a", "VM Thread"}, {"where Finalizer", "Finalizing$Slow.finalize"},
			{"findpc $pc", "kind = native"}, {"dis $pc 1", "=> "}, {"printas JavaThread $tid", "_stack_size"}, {"printstatics Universe", "_collectedHeap"},
			{"examine $sp/2", `: 0x`}, {"mem -v " + array + "," + array, array + ": 0x"}, {"findsym JVM_Yield", "libjvm.so"},
			{"whatis " + array + "+3200016", "element 400000 of " + array}, {"revptrs " + array, "large"},
			{"universe", "G1"}, {"jhisto", "Finalizing$Queued"}, {"class java/lang/Thread", "java.lang.Thread"},
			{"flags -nd", "UseG1GC"}, {"sysprops", "java.home = "}, {"vmstructsdump", "_threadObj"}, {"intConstant oopSize", "oopSize = 8"},
			{"dumpheap gz=1 " + dir + "/b.gz", "b.gz"}, {"dumpclass java/lang/Object " + dir, "java/lang/Object.class"},
			{"dumpclass java.lang.Thread.State " + dir, "java/lang/Thread$State.class"}, {"help findpc", "whatis ADDRESS"},
			{"detach", ""}, {"history", "  1  attach"},
		}
		var lines strings.Builder
		for i, step := range script {
			fmt.Fprintf(&lines, "%s > %s/%d\n", step[0], dir, i)
		}
		if got := withStdin(t, lines.String()+"quit\n", "clhsdb"); got.Status != command.Whole {
			t.Errorf("%v\n%s", got.Status, got.Stderr)
		}
		for i, step := range script {
			if text, _ := os.ReadFile(filepath.Join(dir, fmt.Sprint(i))); !strings.Contains(string(text), step[1]) {
				t.Errorf("%s does not print %q:\n%.500s", step[0], step[1], text)
			}
		}
		for file, magic := range map[string]string{"a.bin": "JAVA PROFILE", "b.gz": "\x1f\x8b", "java/lang/Object.class": "\xca\xfe\xba\xbe"} {
			if data := jdktest.Must(os.ReadFile(filepath.Join(dir, file)))(t); !strings.HasPrefix(string(data), magic) {
				t.Errorf("%s starts with %.12q", file, data)
			}
		}
	})
}

func TestJhsdbCommandsStayOutOfTheWay(t *testing.T) {
	t.Parallel()
	if listed := matches(satest.Text(t, "--help"), `(?m)^  (jstack|jmap|jinfo|jsnap|clhsdb) `); listed != nil {
		t.Errorf("the help lists %v", listed)
	}
	for args, phrase := range map[string]string{
		"jstack": "--pid PID or --core FILE", "jmap --pid 1 --core a": "not both", "jinfo --connect somewhere": "no debug server", "jsnap --pid x": "invalid argument",
	} {
		satest.Run(t, strings.Fields(args)...).Fails(t, command.WrongUsage, phrase)
	}
	satest.Run(t, "jstack", "--core", "123").Fails(t, command.NoAnswer, "./123")
}
