package vm_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
)

// scratch holds what the tests build once: jvm and the Java classes.
var scratch string

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return // every test here runs a JDK
	}
	var err error
	if scratch, err = os.MkdirTemp("", "jvm-test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var builds sync.Map

// build runs a command once, however many tests need what it makes.
func build(t testing.TB, command ...string) {
	t.Helper()
	once, _ := builds.LoadOrStore(strings.Join(command, " "), sync.OnceValue(func() error {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", command[0], err, out)
		}
		return nil
	}))
	if err := once.(func() error)(); err != nil {
		t.Fatal(err)
	}
}

// A machine is the start of a command line that runs Java.
type machine []string

func (m machine) with(args ...string) machine { return slices.Concat(m, args) }

func hotSpot(t testing.TB) machine { return machine{jdktest.Require(t, 25).Tool("java")} }

// noteSources makes go test's cache depend on the files that other processes read.
var noteSources = sync.OnceValue(func() error {
	return filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
})

func ours(t testing.TB) machine {
	t.Helper()
	jdktest.Check(t, noteSources())
	jvm := filepath.Join(scratch, "jvm")
	build(t, "go", "build", "-o", jvm, "../cmd/jvm")
	return machine{jvm, "--java-home", jdktest.Require(t, 25).Home}
}

// classes compiles a directory of testdata, and returns where the classes are.
func classes(t testing.TB, dir string, classPath ...string) string {
	t.Helper()
	sources, _ := filepath.Glob(filepath.Join("testdata", dir, "*.java"))
	out := filepath.Join(scratch, dir)
	build(t, append([]string{jdktest.Require(t, 25).Tool("javac"), "-d", out, "-cp", strings.Join(classPath, ":")}, sources...)...)
	return out
}

// installed returns a file that scripts/setup-vm has unpacked.
func installed(t testing.TB, path string) string {
	t.Helper()
	cache, err := jdktest.CacheDir()
	if path = filepath.Join(cache, "programs", path); err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		jdktest.Unavailable(t, fmt.Errorf("%w; run make setup", err))
	}
	return path
}

// An outcome is all that a user sees of a run.
type outcome struct {
	Stdout, Stderr string
	Status         int
}

const patience = 4 * time.Minute

func (m machine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, m[0], m.with(args...)[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
	return cmd
}

func (m machine) run(t testing.TB, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := m.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); ctx.Err() != nil || err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("%s: %v\n%s%s", cmd, errors.Join(err, ctx.Err()), &stdout, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// succeed is run for a program that must end well.
func (m machine) succeed(t testing.TB, args ...string) string {
	t.Helper()
	result := m.run(t, args...)
	if result.Status != 0 {
		t.Fatalf("%v exited with %d\n%s%s", m.with(args...), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// expect is for a program that must print exactly this, where HotSpot is no oracle.
func (m machine) expect(t testing.TB, stdout string, args ...string) {
	t.Helper()
	if got := m.run(t, args...); got != (outcome{Stdout: stdout}) {
		t.Errorf("want %q, got %+v", stdout, got)
	}
}

func expectSame(t testing.TB, want, got outcome) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-HotSpot +jvm\n%s", diff)
	}
}

// A mode is a way to run jvm that must not change what a program does.
type mode struct {
	name    string
	options []string
}

var (
	interpreted = mode{"interpreted", []string{"-Xint"}}
	mixed       = mode{"mixed", nil}
	collecting  = mode{"collecting", []string{"-XX:ScavengeALotInterval=50"}}
	compiled    = mode{"compiled", []string{"-Xcomp", "-XX:+VerifyGraph"}}
	// stressed collects and deoptimises in compiled code.
	stressed = mode{"stressed", []string{"-Xcomp", "-XX:ScavengeALotInterval=200", "-XX:DeoptimizeALotInterval=500"}}
	// wide has the references of a heap of over 29 GB.
	wide = mode{"wide", []string{"-XX:-UseCompressedOops", "-Xbatch"}}
	// batch compiles with profiles, at the same points in every run.
	batch = mode{"batch", []string{"-Xbatch", "-XX:+VerifyGraph"}}
)

// expectAsHotSpot runs a command on HotSpot, where it must give a status, and then in each mode.
func expectAsHotSpot(t *testing.T, modes []mode, status int, tidy func(outcome) outcome, args ...string) {
	t.Helper()
	want := tidy(hotSpot(t).run(t, args...))
	if want.Status != status || want.Stdout+want.Stderr == "" {
		t.Fatalf("on HotSpot: %+v", want)
	}
	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) { expectSame(t, want, tidy(ours(t).with(m.options...).run(t, args...))) })
	}
}

func asIs(o outcome) outcome { return o }
