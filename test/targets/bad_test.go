// Package targets tests sa on targets that are wrong, damaged, or in awkward places.
package targets

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// recorded returns the bytes of a recorded core.
func recorded(t testing.TB, release jdktest.Release) []byte {
	t.Helper()
	decoder := jdktest.Must(zstd.NewReader(nil))(t)
	defer decoder.Close()
	return jdktest.Must(decoder.DecodeAll(jdktest.Must(os.ReadFile(satest.Recorded(release)))(t), nil))(t)
}

func write(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	jdktest.Check(t, os.WriteFile(path, data, 0o400))
	return path
}

// idle starts a program that is no JVM.
func idle(t *testing.T, env ...string) *jdktest.Process {
	t.Helper()
	cmd := exec.Command("sh", "-c", "echo READY; read line")
	cmd.Env = env
	p := jdktest.JDK{}.Launch(t, cmd)
	p.Await(t, "READY")
	return p
}

func TestWrongTargets(t *testing.T) {
	t.Parallel()
	foreign := recorded(t, 21)[:1<<20]
	foreign[18] = byte(elf.EM_RISCV)
	pipe := filepath.Join(t.TempDir(), "pipe")
	jdktest.Check(t, syscall.Mkfifo(pipe, 0o600))
	j9 := filepath.Join(t.TempDir(), "libj9vm29.so")
	jdktest.Output(t, exec.Command("cp", jdktest.Library(t, "handles"), j9))

	for _, c := range []struct{ target, kind, phrase string }{
		{"4194305", "not-found", "`sa ps` lists"},
		{"99999999999999999999", "not-found", "no process"},
		{"./4194305", "not-found", "no file"},
		{idle(t).Target(), "not-a-jvm", "has no libjvm.so"},
		{idle(t).Abort(t), "not-a-jvm", "not the core of a JVM"},
		{idle(t, "LD_PRELOAD="+j9).Target(), "unsupported", "OpenJ9"},
		{write(t, foreign), "unsupported", "EM_RISCV"},
		{write(t, []byte("hello")), "not-a-core", "not a core file"},
		{write(t, nil), "not-a-core", "is empty"},
		{write(t, []byte("\x1f\x8bdamaged, as an archive can be")), "not-a-core", "cannot decompress"},
		{write(t, recorded(t, 21)[:1000]), "not-a-core", "cut short"},
		{write(t, []byte("F\x00u\x00l\x00l\x00 \x00t\x00")), "not-a-core", "UTF-16"},
		{"/bin/sh", "not-a-core", "a program or a library"},
		{t.TempDir(), "not-a-core", "not a regular file"},
		{pipe, "not-a-core", "not a regular file"},
	} {
		outcome := satest.Run(t, "stack", "--json", c.target)
		outcome.Fails(t, command.NoAnswer, c.phrase)
		satest.Contains(t, outcome.Stdout, `"schema": 1`, fmt.Sprintf(`"kind": %q`, c.kind))
	}
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	core := satest.Recorded(21)
	for line, phrase := range map[string]string{
		"stak 1": "Did you mean this? stack", "stack": "needs a TARGET", "info CORE extra": `does not take "extra"`,
		"stack --nope CORE": "see `sa help stack`", "threads CORE --state asleep": "the states are", "threads CORE --thread (": "missing closing",
		"objects CORE": "needs CLASS", "heapdump CORE": "-o FILE", "handles CORE zz": "not an address", "retained CORE --limit 0": "above zero",
	} {
		satest.Run(t, strings.Fields(strings.ReplaceAll(line, "CORE", core))...).Fails(t, command.WrongUsage, phrase)
	}
}

func TestEveryCompression(t *testing.T) {
	t.Parallel()
	want, plain := satest.Text(t, "stack", satest.Recorded(25)), recorded(t, 25)
	for name, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return jdktest.Must(gzip.NewWriterLevel(w, gzip.BestSpeed))(t) },
		"lz4":  func(w io.Writer) io.WriteCloser { return lz4.NewWriter(w) },
		"xz": func(w io.Writer) io.WriteCloser {
			return jdktest.Must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(w))(t)
		},
	} {
		var packed bytes.Buffer
		w := compress(&packed)
		jdktest.Must(w.Write(plain))(t)
		jdktest.Check(t, w.Close())
		if got := satest.Text(t, "stack", write(t, packed.Bytes())); got != want {
			t.Errorf("from %s the dump is:\n%s", name, got)
		}
	}
}
