package vm_test

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"example.com/jvmsa/internal/satest"
)

// A compilation is one entry of the log of -XX:+PrintCompilation and -XX:+PrintInlining.
type compilation struct {
	id, method string
	skipped    bool
	// inlining has a line for each call, without the reason, and reasons has that.
	inlining, reasons []string
}

var (
	logging      = []string{"-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-XX:CompileCommand=exclude,Inlining::main"}
	taskLine     = regexp.MustCompile(`^ *\d+ +(\d+) [%s!b ]{4} +(\S+::\S+)( @ \d+)? \(\d+ bytes\)(.*)`)
	inliningLine = regexp.MustCompile(`^ {26}( +@ \d+ +\S+) \(.*?\)   (failed to inline: )?(.*)`)
	hiddenSuffix = regexp.MustCompile(`/0x[0-9a-f]+`)
)

// compilations parses the log of a VM with one compiler thread at work at a time.
func compilations(log string) (all []*compilation) {
	for line := range strings.Lines(hiddenSuffix.ReplaceAllString(log, "")) {
		if task := taskLine.FindStringSubmatch(line); task != nil && task[4] == "" {
			all = append(all, &compilation{id: task[1], method: task[2]})
		} else if task != nil && strings.Contains(task[4], "COMPILE SKIPPED") {
			all[len(all)-1].skipped = true
		} else if call := inliningLine.FindStringSubmatch(line); call != nil {
			last := all[len(all)-1]
			last.inlining, last.reasons = append(last.inlining, call[1]+" "+call[2]), append(last.reasons, call[3])
		}
	}
	return all
}

func compilationOf(t *testing.T, log, method string) *compilation {
	t.Helper()
	for _, c := range compilations(log) {
		if c.method == method {
			return c
		}
	}
	t.Fatalf("%s was not compiled:\n%.2000s", method, log)
	return nil
}

func TestInliningReasons(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ option, caller, reason string }{
		{"quiet", "callsEarlier", "inline (hot)"},
		{"quiet", "callsUnloaded", "unloaded signature classes"},
		{"quiet", "callsLargeRarely", "too big"},
		{"inline,Inlining::large", "callsLargeRarely", "force inline by CompileCommand"},
		{"dontinline,Inlining.earl*", "callsEarlier", "disallowed by CompileCommand"},
	} {
		log := ours(t).with(logging...).succeed(t, "-XX:CompileCommand="+c.option, "-cp", classes(t, "compiler"), "Inlining")
		if got := compilationOf(t, log, "Inlining::"+c.caller).reasons[0]; got != c.reason {
			t.Errorf("%s with %s: got %q, want %q", c.caller, c.option, got, c.reason)
		}
	}
}

func TestCompileCommandsChooseMethods(t *testing.T) {
	t.Parallel()
	log := ours(t).with(logging...).succeed(t, "-XX:CompileCommand=compileonly,Inlining::calls*", "-XX:CompileCommand=exclude,*::callsString",
		"-cp", classes(t, "compiler"), "Inlining")
	var methods []string
	for _, c := range compilations(log) {
		methods = append(methods, c.method)
	}
	if len(methods) != 4 || strings.Contains(strings.Join(methods, ""), "callsString") {
		t.Errorf("compiled %v", methods)
	}
}

// expectNearlyAllCompile checks a log of -XX:+PrintCompilation, from any number of threads.
func expectNearlyAllCompile(t *testing.T, log string) {
	t.Helper()
	queued, skipped := len(compilations(log)), strings.Count(log, "COMPILE SKIPPED")
	if t.Logf("%d of %d compilations were skipped", skipped, queued); queued < 100 || skipped*100 >= queued {
		t.Fail()
	}
}

func TestRealProgramsCompile(t *testing.T) {
	t.Parallel()
	var log string
	for _, p := range realPrograms(t) {
		log += ours(t).with("-XX:+PrintCompilation").run(t, p.args...).Stdout
	}
	expectNearlyAllCompile(t, log)
}

func TestSaSeesCompilerThreads(t *testing.T) {
	t.Parallel()
	p := ours(t).hang(t, "-cp", classes(t, "compiler"), "Trained", "wait")
	if visible := satest.Text(t, "threads", p.Target()); strings.Contains(visible, "CompilerThread") {
		t.Errorf("a compiler thread is not hidden:\n%s", visible)
	}
	satest.Contains(t, satest.Text(t, "threads", "--all", p.Target()), " CompilerThread ")
}

func TestPrintsTheGraphAndTheCode(t *testing.T) {
	t.Parallel()
	log := ours(t).succeed(t, "-Xbatch", "-XX:CompileCommand=print,Inlining::callsLargeRarely", "-cp", classes(t, "compiler"), "Inlining")
	satest.Contains(t, log, "after parsing:\nb0:", "call Inlining::large", "bytes of code:", "sub rsp", "; call at Inlining::callsLargeRarely@8")
}

func TestOptimizations(t *testing.T) {
	t.Parallel()
	args := []string{"-cp", classes(t, "compiler"), "Optimizations"}
	sum := hotSpot(t).succeed(t, args...)
	vectors := " lanes "
	if !cpu.X86.HasAVX2 {
		vectors = "offset=28"
	}
	for method, c := range map[string]struct{ has, lacks string }{
		"catches":    {has: "catches catches@"},
		"selects":    {has: "= select ", lacks: "if "},
		"unrolls":    {has: "offset=24"}, // the fourth copy's element
		"vectorises": {has: vectors},
		"locks":      {has: "virtual", lacks: "lock v"},
		"boxes":      {has: "virtual", lacks: "= box "},
	} {
		log := ours(t).with(batch.options...).with("-XX:CompileCommand=exclude,Optimizations::main",
			"-XX:CompileCommand=dontinline,Optimizations::fail", "-XX:CompileCommand=print,Optimizations::"+method).succeed(t, args...)
		passes, _, _ := strings.Cut(log, "bytes of code:")
		graph := passes[strings.LastIndex(passes, "\nb0:"):]
		if !strings.HasSuffix(log, sum) || !strings.Contains(graph, c.has) || c.lacks != "" && strings.Contains(graph, c.lacks) {
			t.Errorf("%s should give %s and have %+v:%s%s", method, sum, c, graph, log[strings.LastIndex(log, "sum "):])
		}
	}
}
