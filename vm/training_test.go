package vm_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

const onlyWork = "-XX:CompileCommand=compileonly,Trained::work"

func train(t *testing.T, args ...string) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "app.aot")
	ours(t).with("-XX:AOTCacheOutput="+file).succeed(t, args...)
	return file
}

func trainWork(t *testing.T) string {
	t.Helper()
	return train(t, "-Xbatch", onlyWork, "-cp", classes(t, "compiler"), "Trained", "train")
}

// replayThread returns the thread once it has nothing left to do.
func replayThread(t *testing.T, target string) (thread sa.Thread) {
	t.Helper()
	jdktest.Eventually(t, "a TrainingReplayThread is idle", func() bool {
		for _, thread = range satest.JSON[sa.ThreadList](t, "threads", "--all", target).Threads {
			if thread.Type == "TrainingReplayThread" && thread.Backlog.Recorded > 0 && thread.State != "RUNNABLE" {
				return true
			}
		}
		return false
	})
	return thread
}

func TestTrainedMethodIsCompiledOnceItsClassesAreInitialised(t *testing.T) {
	t.Parallel()
	p := ours(t).hang(t, "-XX:AOTCache="+trainWork(t), "-XX:+PrintCompilation", "-cp", classes(t, "compiler"), "Trained", "wait")
	if thread := replayThread(t, p.Target()); thread.Backlog.Waiting != 1 {
		t.Fatalf("with Table uninitialised: %+v", thread.Backlog)
	}
	p.Send(t, "")
	p.Await(t, "initialising 4")
	jdktest.Eventually(t, "nothing waits", func() bool { return replayThread(t, p.Target()).Backlog.Waiting == 0 })
	liveAndDead(t, p, func(t *testing.T, target string) {
		if thread := replayThread(t, target); thread.Name != "Training replay thread" || !thread.Hidden || thread.Backlog.Waiting != 0 {
			t.Errorf("got %+v with %+v", thread, thread.Backlog)
		}
		if visible := satest.Text(t, "threads", target); strings.Contains(visible, "Training") {
			t.Errorf("the thread is not hidden:\n%s", visible)
		}
	})
}

func TestTrainedMethodIsCompiledWithoutACall(t *testing.T) {
	t.Parallel()
	p := ours(t).start(t, "-XX:AOTCache=testdata/formats/training-v1.aot", "-XX:+PrintCompilation", onlyWork, "-cp", classes(t, "compiler"), "Trained", "wait")
	before := p.readThrough(t, "READY")
	replayThread(t, p.target())
	jdktest.Must(p.input.Write([]byte("\n")))(t)
	if after := p.readThrough(t, "Trained::work"); strings.Contains(before, "Trained::work") {
		t.Errorf("it was compiled too soon:\n%s%s", before, after)
	}
}

func TestRecordsOfChangedClassesAreDropped(t *testing.T) {
	t.Parallel()
	source := jdktest.Must(os.ReadFile("testdata/compiler/Trained.java"))(t)
	changed := t.TempDir()
	build(t, jdktest.Require(t, 25).Tool("javac"), "-d", changed, writeFile(t, "Trained.java", strings.Replace(string(source), "] + x", "] - x", 1)))
	p := ours(t).hang(t, "-XX:AOTCache="+trainWork(t), "-cp", changed, "Trained", "wait")
	p.Send(t, "")
	p.Await(t, "initialising 4")
	if backlog := replayThread(t, p.Target()).Backlog; backlog.Waiting != 1 {
		t.Errorf("got %+v", backlog)
	}
}

func TestBadTrainingFilesGetOneWarning(t *testing.T) {
	t.Parallel()
	good := string(jdktest.Must(os.ReadFile(trainWork(t)))(t))
	args := []string{"-cp", classes(t, "compiler"), "Trained", "train"}
	plain := ours(t).succeed(t, args...)
	for want, file := range map[string]string{
		"it is damaged":                   writeFile(t, "cut", good[:len(good)-9]),
		"it is not training data":         writeFile(t, "foreign", strings.Repeat("\xf0\x0b\xab\xa2", 20)),
		"it has version 2":                writeFile(t, "newer", good[:19]+"\x02"+good[20:]),
		"missing.aot: no such file or di": "missing.aot",
	} {
		got := ours(t).with("-XX:AOTCache="+file).run(t, args...)
		if got.Stdout != plain || got.Status != 0 || !strings.Contains(got.Stderr, want) || strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("want the usual output and one warning with %q, got %+v", want, got)
		}
	}
}

func TestTrainedH2GivesTheSameOutput(t *testing.T) {
	t.Parallel()
	args := realPrograms(t)[0].args
	expectAsHotSpot(t, []mode{{"trained", []string{"-XX:AOTCache=" + train(t, args...)}}}, 0, asIs, args...)
}

func TestEdenStartsAtItsTrainedSize(t *testing.T) {
	t.Parallel()
	trained := "-XX:AOTCache=" + train(t, "-Xmn128m", "-Xbatch", "-cp", classes(t, "compiler"), "Trained", "train")
	for option, want := range map[string]int64{"-Xmx1g": 128 << 20, "-Xmx256m": 64 << 20, "-Xmn16m": 16 << 20} {
		p := ours(t).hang(t, trained, option, "-cp", classes(t, "compiler"), "Trained", "wait")
		replayThread(t, p.Target())
		spaces := satest.JSON[sa.HeapUsage](t, "heap", p.Target()).Spaces
		if !slices.ContainsFunc(spaces, func(s sa.Space) bool { return s.Name == "eden" && s.Capacity == want }) {
			t.Errorf("with %s, want an eden of %d in %+v", option, want, spaces)
		}
	}
}
