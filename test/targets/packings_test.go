package targets

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestCoresAsOtherProgramsPackThem(t *testing.T) {
	t.Parallel()
	core := recorded(t, 17)
	want := satest.Text(t, "deadlocks", satest.Recorded(17))
	packers := filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "packers/usr/bin")
	for _, args := range [][]string{{"pzstd", "-1", "-p2"}, {"lz4", "-l"}, {"zstd", "-1", "--long=31"}} {
		cmd := exec.Command(jdktest.RequireProgram(t, filepath.Join(packers, args[0])), append(args[1:], "-c")...)
		cmd.Stdin = bytes.NewReader(core)
		if got := satest.Text(t, "deadlocks", write(t, jdktest.Must(cmd.Output())(t))); got != want {
			t.Errorf("from %v:\n%s", args, got)
		}
	}

	var packed bytes.Buffer
	packer := jdktest.Must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))(t)
	jdktest.Must(packer.Write(core))(t)
	jdktest.Check(t, packer.Close())
	const front = "ProblemType: Crash\nProcStatus:\n Name:\tjava\nSignal: 6\n"
	report := []byte(front + "CoreDump: base64\n")
	for piece := range slices.Chunk(packed.Bytes(), 100_000) {
		report = fmt.Appendf(report, " %s\n", base64.StdEncoding.EncodeToString(piece))
	}
	if got := satest.Text(t, "deadlocks", write(t, append(report, "Title: java crashed\n"...))); got != want {
		t.Errorf("from an apport report:\n%s", got)
	}
	satest.Run(t, "deadlocks", write(t, []byte(front))).Fails(t, command.NoAnswer, "apport report without a core")
}

func hasFileNote(t *testing.T, core string) bool {
	t.Helper()
	file := jdktest.Must(os.Open(core))(t)
	defer file.Close()
	var header elf.Header64
	var note elf.Prog64
	jdktest.Check(t, binary.Read(file, binary.LittleEndian, &header))
	jdktest.Check(t, binary.Read(file, binary.LittleEndian, &note))
	notes := make([]byte, note.Filesz)
	jdktest.Must(file.ReadAt(notes, int64(note.Off)))(t)
	return bytes.Contains(notes, []byte("ELIFCORE"))
}

func TestCoreWithoutItsListOfFiles(t *testing.T) {
	t.Parallel()
	// A core of 8 needs its libraries' files too.
	for _, release := range []jdktest.Release{8, 25} {
		p := jdktest.Require(t, release).Start(t, "Mapper")
		want := satest.Text(t, "stack", "--all", p.Target())
		core := p.Abort(t)
		if hasFileNote(t, core) {
			t.Fatal("the kernel kept the list of files; see kernel.core_file_note_size_limit")
		}
		satest.SameDump(t, want, satest.Text(t, "stack", "--all", core))
		satest.Contains(t, satest.Text(t, "shell", core, "-c", "stack --mixed; histo; verify"), "(libjvm.so)", "java.nio.DirectByteBufferR", "No problems")
	}
}
