package jdktest

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Copy makes a JDK at home that a test may change. It links to the large files that are only read.
func (j JDK) Copy(t testing.TB, home string) JDK {
	t.Helper()
	Output(t, exec.Command("cp", "--recursive", "--symbolic-link", j.Home, home))
	copied := JDK{Release: j.Release, Home: home}
	// The launcher and the VM find their home by their real paths.
	for _, pattern := range []string{
		"bin/java", "lib/libjli.so", "lib/server/*", "lib/amd64/jli/*", "jre/lib/amd64/jli/*", "jre/lib/amd64/server/*.so",
	} {
		files, _ := filepath.Glob(filepath.Join(home, pattern))
		for _, file := range files {
			Output(t, exec.Command("cp", "--remove-destination", Must(filepath.EvalSymlinks(file))(t), file))
		}
	}
	return copied
}

// Libjvm returns the path of the VM's library.
func (j JDK) Libjvm(t testing.TB) string {
	t.Helper()
	if j.Release == 8 {
		return filepath.Join(j.Home, "jre/lib/amd64/server/libjvm.so")
	}
	return filepath.Join(j.Home, "lib/server/libjvm.so")
}
