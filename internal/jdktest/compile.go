package jdktest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Root returns the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// ClassPath compiles the test programs that a release can run. Those in
// testdata/java are for every release, and those in testdata/java21 from 21 on.
func (j JDK) ClassPath(t testing.TB) string {
	t.Helper()
	common := Require(t, 8).compile(t, "java", "")
	if j.Release < 21 {
		return common
	}
	return common + ":" + Require(t, 21).compile(t, "java21", common)
}

func (j JDK) compile(t testing.TB, dir, classPath string) string {
	t.Helper()
	sources, _ := filepath.Glob(filepath.Join(Root(), "testdata", dir, "*.java"))
	return buildOnce(t, sources, func(out string) *exec.Cmd {
		return exec.Command(j.Tool("javac"),
			append([]string{"-g", "-encoding", "UTF-8", "-cp", classPath, "-d", out}, sources...)...)
	})
}

// Library compiles testdata/jni/NAME.c, and returns the path of the shared library.
func Library(t testing.TB, name string) string {
	t.Helper()
	source, include := filepath.Join(Root(), "testdata", "jni", name+".c"), filepath.Join(Require(t, 8).Home, "include")
	cc, file := RequireProgram(t, "cc"), "lib"+name+".so"
	return filepath.Join(buildOnce(t, []string{source}, func(out string) *exec.Cmd {
		return exec.Command(cc, "-shared", "-fPIC", "-O1", "-g", "-I", include, "-I",
			include+"/linux", "-o", filepath.Join(out, file), source)
	}), file)
}

var building sync.Mutex

// buildOnce keeps a command's output in the cache, by the contents of its sources.
func buildOnce(t testing.TB, sources []string, command func(out string) *exec.Cmd) string {
	t.Helper()
	building.Lock()
	defer building.Unlock()
	hash := sha256.New()
	for _, source := range sources {
		hash.Write(Must(os.ReadFile(source))(t))
	}
	builds := filepath.Join(Must(CacheDir())(t), "built")
	dir := filepath.Join(builds, fmt.Sprintf("%.8x", hash.Sum(nil)))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	Check(t, os.MkdirAll(builds, 0o755))
	temp := Must(os.MkdirTemp(builds, "part"))(t) //nolint:usetesting // it must be renamed within the cache
	defer os.RemoveAll(temp)
	Output(t, command(temp))
	Check(t, os.Chmod(temp, 0o755))
	// Another package's tests may have got there first.
	if err := os.Rename(temp, dir); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
	return dir
}
