package dump

import (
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
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

func threadTypes(t *testing.T, args ...string) map[string][]string {
	t.Helper()
	found := map[string][]string{}
	for _, thread := range satest.JSON[sa.ThreadList](t, append([]string{"threads"}, args...)...).Threads {
		if thread.Java {
			found[thread.Name] = append(found[thread.Name], thread.Type+map[bool]string{true: " hidden"}[thread.Hidden])
		}
	}
	return found
}

// Threads that only some options start.
var moreThreads = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseG1GC", "-XX:+UseStringDeduplication", "-XX:-UseDynamicNumberOfCompilerThreads",
	"-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0",
}

func TestTypesNeedNoSymbolsAndNoJDK(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		stripped := jdk.Copy(t, filepath.Join(t.TempDir(), "a jdk"))
		jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "strip"), stripped.Libjvm(t)))
		whole, p := startHung(t, jdk, moreThreads...), startHung(t, stripped, moreThreads...)
		want := threadTypes(t, "--all", whole.Target())
		if diff := cmp.Diff([]string{"ServiceThread hidden", "JavaThread"}, want["Service Thread"]); diff != "" {
			t.Errorf("the VM's thread and the application's of the same name:\n%s", diff)
		}
		check := func(args ...string) {
			t.Helper()
			if diff := cmp.Diff(want, threadTypes(t, append(args, "--all")...)); diff != "" {
				t.Errorf("the types differ in %v (-with symbols +without):\n%s", args, diff)
			}
			sameVisibleThreads(t, p, args[0], args[1:]...)
		}
		check(p.Target())
		// On 8, jcmd counts the objects that the debugger's agent has tagged among the JNI references.
		withoutCount := func(dump string) string {
			return regexp.MustCompile(`JNI global references: \d+`).ReplaceAllString(dump, "")
		}
		satest.SameDump(t, withoutCount(p.Jcmd(t, "Thread.print")), withoutCount(satest.Text(t, "stack", "--all", p.Target())))
		whole.Jcmd(t, "VM.version")
		want = threadTypes(t, "--all", whole.Target())

		core, moved := p.Abort(t), filepath.Join(t.TempDir(), "moved")
		jdktest.Check(t, os.Rename(stripped.Home, moved))
		if jdk.Release > 8 {
			check(core)
			return
		}
		satest.Run(t, "threads", core).Fails(t, command.NoAnswer, "libjvm.so is needed", "--jdk")
		check(core, "--jdk", moved)
	})
}

func TestTrainingReplayThread(t *testing.T) {
	t.Parallel()
	jdk, dir := jdktest.Require(t, 25), t.TempDir()
	jar, cache := filepath.Join(dir, "app.jar"), filepath.Join(dir, "app.aot")
	jdktest.Output(t, exec.Command(jdk.Tool("jar"), "cf", jar, "-C", filepath.SplitList(jdk.ClassPath(t))[0], "."))
	// The training run ends at once, since its stdin is empty.
	jdktest.Output(t, jdk.Command(t, "-cp", jar, "-XX:AOTCacheOutput="+cache, "Crowd", "1"))
	p := jdk.Start(t, "-cp", jar, "-XX:AOTCache="+cache, "-XX:AOTMode=on", "Crowd", "1")
	for _, target := range []func(testing.TB) string{func(testing.TB) string { return p.Target() }, p.Abort} {
		target := target(t)
		const name = "Training replay thread"
		if all, visible := threadTypes(t, "--all", target)[name], threadTypes(t, target)[name]; !slices.Equal(all, []string{"TrainingReplayThread hidden"}) || visible != nil {
			t.Errorf("with --all it is %v, and without %v", all, visible)
		}
		sameVisibleThreads(t, p, target)
		if !slices.ContainsFunc(construct(t, target), func(t runtime.Thread) bool { _, ok := t.(runtime.TrainingReplayThread); return ok }) {
			t.Error("the virtual constructor builds no TrainingReplayThread")
		}
	}
}

// construct goes through the lower packages, as a program that wants the typed threads does.
func construct(t *testing.T, name string) []runtime.Thread {
	t.Helper()
	target := jdktest.Must(debugger.Open(t.Context(), name, debugger.Options{}))(t)
	defer target.Close()
	db := jdktest.Must(types.Load(t.Context(), target))(t)
	stop := jdktest.Must(target.Stop(t.Context(), 0))(t)
	defer stop.Resume()
	return jdktest.Must(jdktest.Must(runtime.New(db.At(stop.Memory(t.Context())), stop.Threads))(t).JavaThreads())(t)
}

func TestCompilerThreadNamesItsTask(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Busy")
		jvm := jdktest.Must(sa.Open(t.Context(), p.Target(), sa.Options{}))(t)
		defer jvm.Close()
		// The program gives the compilers new copies of these methods without end.
		for range 20_000 {
			for _, thread := range jdktest.Must(jvm.Threads(t.Context(), sa.Selection{All: true}))(t).Threads {
				if task := thread.Task; task != nil && thread.Type == "CompilerThread" && strings.HasPrefix(task.Method, "level") && task.Tier > 0 && task.Bytes > 0 {
					return
				}
			}
		}
		t.Error("no compiler thread was ever seen at work")
	})
}
