// Package armtest boots an emulated arm64 machine for tests, with a JRE, the test programs and sa in it.
// scripts/setup-arm64 installs what it needs.
package armtest

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// patience is for one command. The machine is some thirty times slower than its host.
const patience = 15 * time.Minute

//go:embed init.sh
var initScript []byte

// A Machine runs commands, one at a time, until the test ends.
type Machine struct {
	Release jdktest.Release

	commands io.Writer
	pipe     *os.File
	answers  *bufio.Reader
	console  string
}

func installed(t testing.TB, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(jdktest.Must(jdktest.CacheDir())(t), pattern))
	if len(found) == 0 {
		jdktest.Unavailable(t, fmt.Errorf("%s is not installed; see scripts/setup-arm64", pattern))
	}
	return found[0]
}

// Boot starts a machine. The files are put in /opt/app, beside sa.
func Boot(t testing.TB, release jdktest.Release, files ...string) *Machine {
	t.Helper()
	classes := jdktest.JDK{Release: release}.ClassPath(t)
	dir, qemu := t.TempDir(), installed(t, "qemu")
	m := &Machine{Release: release, console: filepath.Join(dir, "console")}
	// Signing pointers with the architecture's own cipher would take most of the time.
	cmd := exec.Command(filepath.Join(qemu, "usr/bin/qemu-system-aarch64"),
		"-M", "virt", "-cpu", "max,pauth-impdef=on,sve=off,sme=off", "-smp", "2", "-m", "3g", "-nodefaults", "-display", "none",
		"-kernel", installed(t, "arm64/kernel/boot/vmlinuz*"), "-append", "console=ttyAMA0 quiet",
		"-initrd", buildRoot(t, dir, installed(t, fmt.Sprint("arm64/jdk", release)), classes, files),
		"-serial", "file:"+m.console,
		"-device", "virtio-serial-pci", "-chardev", "stdio,id=host,signal=off", "-device", "virtserialport,chardev=host")
	libraries, _ := filepath.Glob(filepath.Join(qemu, "*/*-linux-gnu"))
	more, _ := filepath.Glob(filepath.Join(qemu, "usr/lib/*-linux-gnu"))
	cmd.Env = []string{"LD_LIBRARY_PATH=" + strings.Join(append(libraries, more...), ":")}
	read, write, err := os.Pipe()
	jdktest.Check(t, err)
	defer write.Close()
	cmd.Stdout, cmd.Stderr = write, os.Stderr
	m.commands, m.pipe, m.answers = jdktest.Must(cmd.StdinPipe())(t), read, bufio.NewReader(read)
	jdktest.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		read.Close()
	})
	m.answer(t, "boot")
	return m
}

func buildRoot(t testing.TB, dir, jre, classes string, files []string) string {
	t.Helper()
	// Where it stays, go build can tell that it is up to date.
	sa := filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "built/arm64", jdktest.Root(), "sa")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", sa, "example.com/jvmsa/cmd/sa")
	build.Dir = jdktest.Root()
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	jdktest.Output(t, build)
	file := jdktest.Must(os.Create(filepath.Join(dir, "initramfs")))(t)
	defer file.Close()
	root := newInitramfs(file)
	jdktest.Check(t, root.addTree(".", jre))
	root.add("init", program, initScript)
	root.add("opt", directory, nil)
	for _, tree := range filepath.SplitList(classes) {
		jdktest.Check(t, root.addTree("opt/app", tree))
	}
	for _, path := range append(files, sa) {
		jdktest.Check(t, root.addTree("opt/app/"+filepath.Base(path), path))
	}
	jdktest.Check(t, root.close())
	return file.Name()
}

// Run runs a line of shell, however it ends.
func (m *Machine) Run(t testing.TB, line string) satest.Outcome {
	t.Helper()
	jdktest.Must(fmt.Fprintln(m.commands, line))(t)
	return m.answer(t, line)
}

func (m *Machine) answer(t testing.TB, to string) satest.Outcome {
	t.Helper()
	jdktest.Check(t, m.pipe.SetReadDeadline(time.Now().Add(patience)))
	var status, stdout, stderr int
	if _, err := fmt.Fscanln(m.answers, &status, &stdout, &stderr); err != nil {
		console, _ := os.ReadFile(m.console) // it only adorns the message
		t.Fatalf("the machine did not answer %q: %v\n%s", to, err, console)
	}
	both := make([]byte, stdout+stderr)
	jdktest.Must(io.ReadFull(m.answers, both))(t)
	return satest.Outcome{Stdout: string(both[:stdout]), Stderr: string(both[stdout:]), Status: command.Status(status)}
}

// Text returns the output of a line that must succeed.
func (m *Machine) Text(t testing.TB, line string) string {
	t.Helper()
	outcome := m.Run(t, line)
	if outcome.Status != 0 {
		t.Fatalf("%s: status %d\n%s", line, outcome.Status, outcome.Stderr)
	}
	return outcome.Stdout
}

// Fetch moves a file to the host, and returns its path there.
func (m *Machine) Fetch(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fetched")
	jdktest.Check(t, os.WriteFile(path, []byte(m.Text(t, "mv "+name+" /run/out")), 0o600))
	return path
}
