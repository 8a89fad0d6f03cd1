//go:build soak

// Package release tests the programs as users get them, installed outside the checkout.
package release

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return jdktest.Output(t, cmd)
}

// TestSoakRelease builds what is committed, and removes the clone before either installation runs.
func TestSoakRelease(t *testing.T) {
	clone, dist, unpacked, installed := t.TempDir(), filepath.Join(t.TempDir(), "dist"), t.TempDir(), filepath.Join(t.TempDir(), "a prefix")
	run(t, clone, "git", "clone", "--quiet", "file://"+jdktest.Root(), ".")
	run(t, clone, "git", "tag", "--force", "v0.99.0")
	run(t, clone, "make", "dist")
	run(t, clone, "mv", "dist", dist)
	run(t, clone, "make", "install", "PREFIX="+installed)
	jdktest.Check(t, os.RemoveAll(clone))

	const archive = "jvmsa-v0.99.0-linux-amd64.tar.gz"
	satest.Contains(t, run(t, dist, "sha256sum", "--check", "SHA256SUMS"), archive+": OK")
	run(t, unpacked, "tar", "--extract", "--strip-components", "1", "--file", filepath.Join(dist, archive))
	satest.Contains(t, run(t, unpacked, "bin/sa", "version"), "sa v0.99.0,")
	t.Run("from the archive", func(t *testing.T) { checkPrograms(t, unpacked) })
	t.Run("from a clone", func(t *testing.T) { checkPrograms(t, installed) })

	pages := map[string]string{"sa.1": "sa-stack(1)", "jvm.1": "Xmx"}
	for _, c := range command.All() {
		pages["sa-"+c.Name+".1"] = ".SH EXAMPLE"
	}
	for page, phrase := range pages {
		satest.Contains(t, run(t, unpacked, "cat", "share/man/man1/"+page), phrase)
	}
	satest.Contains(t, run(t, unpacked, "bash", "-c", ". share/bash-completion/completions/sa && complete -p sa"), "__start_sa")
	satest.Contains(t, run(t, unpacked, "cat", "share/zsh/site-functions/_sa", "share/fish/vendor_completions.d/sa.fish"), "#compdef sa", "complete -c sa")
}

// checkPrograms has the installed sa find a deadlock in HotSpot, and in the installed jvm.
func checkPrograms(t *testing.T, prefix string) {
	sa, jdk := filepath.Join(prefix, "bin", "sa"), jdktest.Require(t, 25)
	file := jdktest.Must(elf.Open(sa))(t)
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("sa is not static")
	}
	ours := exec.Command(filepath.Join(prefix, "bin", "jvm"), "-cp", jdk.ClassPath(t), "Deadlock")
	ours.Env = []string{"JAVA_HOME=" + jdk.Home}
	for _, cmd := range []*exec.Cmd{jdk.Command(t, "Deadlock"), ours} {
		p := jdk.Launch(t, cmd)
		p.Await(t, "READY")
		satest.Contains(t, run(t, p.Dir, "env", "-i", sa, "stack", p.Target()), "Deadlock.transfer(Deadlock.java:", "Found 1 deadlock.")
		satest.Contains(t, run(t, p.Dir, "env", "-i", sa, "report", p.Target(), "-o", "-"), "A deadlock holds up 2 threads")
	}
}
