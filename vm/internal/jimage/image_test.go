package jimage_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/vm/internal/jimage"
)

func open(t *testing.T, home string) *jimage.Image {
	t.Helper()
	image, err := jimage.Open(filepath.Join(home, "lib", "modules"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	return image
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestAgreesWithTheJimageTool(t *testing.T) {
	jdk := jdktest.Require(t, 25)
	image, path := open(t, jdk.Home), filepath.Join(jdk.Home, "lib", "modules")

	listed := strings.Count(run(t, jdk.Tool("jimage"), "list", path), "\n    ")
	found := 0
	for module, name := range image.All() {
		if _, err := image.Resource(module, name); err != nil {
			t.Fatalf("%s/%s: %v", module, name, err)
		}
		found++
	}
	if found != listed {
		t.Errorf("found %d resources, jimage lists %d", found, listed)
	}

	dir := t.TempDir()
	run(t, jdk.Tool("jimage"), "extract", "--dir", dir, "--include", "/java.sql/java/sql/Date.class", path)
	want, err := os.ReadFile(filepath.Join(dir, "java.sql/java/sql/Date.class"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := image.Class("java.sql", "java/sql/Date"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("java/sql/Date differs from what jimage extracts (error %v)", err)
	}
	if _, err := image.Class("java.base", "java/sql/Date"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a class of another module: %v", err)
	}
}

func TestModuleOf(t *testing.T) {
	image := open(t, jdktest.Require(t, 25).Home)
	for pkg, want := range map[string]string{
		"java/lang": "java.base", "java/util/logging": "java.logging", "java": "", "no/such": "", "": "",
	} {
		if got, ok := image.ModuleOf(pkg); got != want || ok != (want != "") {
			t.Errorf("ModuleOf(%q) = %q, %v; want %q", pkg, got, ok, want)
		}
	}
}

func TestCompressedImage(t *testing.T) {
	jdk := jdktest.Require(t, 21) // not every build of 25 can link, and the format is the same
	home := filepath.Join(t.TempDir(), "runtime")
	run(t, jdk.Tool("jlink"), "--add-modules", "java.base", "--compress", "zip-1", "--output", home)
	want, _ := open(t, jdk.Home).Class("java.base", "java/lang/String")
	if got, err := open(t, home).Class("java.base", "java/lang/String"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("java/lang/String differs after decompression (error %v)", err)
	}
}

func TestRefusesOtherFiles(t *testing.T) {
	for name, content := range map[string]string{
		"empty":   "",
		"text":    strings.Repeat("not an image", 10),
		"version": "\xda\xda\xfe\xca\x00\x00\x07\x00" + strings.Repeat("\x00", 20),
		"cut":     "\xda\xda\xfe\xca\x00\x00\x01\x00" + strings.Repeat("\x01", 20),
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := jimage.Open(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: error %v, want one that names the file", name, err)
		}
	}
}
