package jdktest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// An OwnVM is this project's jvm, with the JDK whose class library it runs.
type OwnVM struct {
	program string
	jdk     JDK
}

// BuildOwnVM builds it from the checkout, for as long as the test lasts.
func BuildOwnVM(t testing.TB) OwnVM {
	t.Helper()
	vm := OwnVM{filepath.Join(t.TempDir(), "jvm"), Require(t, 25)}
	Output(t, exec.Command("go", "build", "-trimpath", "-o", vm.program, "example.com/jvmsa/cmd/jvm"))
	return vm
}

// Launch starts a test program, and does not wait for it.
func (vm OwnVM) Launch(t testing.TB, args ...string) *Process {
	t.Helper()
	options := []string{"--java-home", vm.jdk.Home, "-Xmx32m", "-cp", vm.jdk.ClassPath(t)}
	return vm.jdk.Launch(t, exec.Command(vm.program, slices.Concat(options, args)...))
}

// Start runs a test program until it prints READY.
func (vm OwnVM) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	p := vm.Launch(t, args...)
	p.Await(t, "READY")
	return p
}
