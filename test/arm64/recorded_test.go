// Package arm64 tests sa on JVMs of that architecture: their recorded cores, and live ones in an emulated machine.
package arm64

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"example.com/jvmsa/internal/armtest"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

var record = flag.Bool("record", false, "record the cores again")

const histogramStart = "\nHistogram:"

// Each core is of Hung, and has beside it what that JVM said of itself.
func TestRecordedCoresEqualTheJVMsOwnAccount(t *testing.T) {
	for _, release := range []jdktest.Release{17, 25} {
		t.Run(fmt.Sprint("jdk", release), func(t *testing.T) {
			name := filepath.Join(jdktest.Root(), "testdata", "cores", fmt.Sprintf("hung-jdk%d-arm64", release))
			if *record {
				recordCore(t, release, name)
			}
			t.Parallel()
			core := name + ".core.zst"
			dump, histogram, _ := strings.Cut(string(jdktest.Must(os.ReadFile(name+".txt"))(t)), histogramStart)
			armtest.SameDump(t, dump, satest.Text(t, "stack", "--all", core))
			sameRows(t, "Hung", histogram, satest.Text(t, "histo", "--live", core))
			satest.Contains(t, satest.Text(t, "shell", core, "-c", "verify; stack --locals"), "No problems", "this = ")
			checkDisassembly(t, core)
		})
	}
}

func recordCore(t *testing.T, release jdktest.Release, name string) {
	m := armtest.Boot(t, release)
	p := m.Start(t, "-Xshare:off -Xmx16m -Xbatch Hung")
	m.Text(t, "sa snapshot "+p.PID+" -o hung")
	dump, histogram := p.Ask(t)
	packed := jdktest.Must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression)))(t).
		EncodeAll(jdktest.Must(os.ReadFile(m.Fetch(t, "hung")))(t), nil)
	jdktest.Check(t, os.WriteFile(name+".core.zst", packed, 0o644))
	account := dump + histogramStart + "\n" + strings.Join(rowsOf("Hung", histogram), "\n") + "\n"
	jdktest.Check(t, os.WriteFile(name+".txt", []byte(account), 0o644))
}

// rowsOf has the instances and bytes of a program's own classes.
func rowsOf(program, histogram string) (rows []string) {
	for _, row := range regexp.MustCompile(`\d+ +\d+ +\[*L?`+program+`\S*`).FindAllString(histogram, -1) {
		rows = append(rows, strings.Join(strings.Fields(row), " "))
	}
	slices.Sort(rows)
	return rows
}

func sameRows(t *testing.T, program, theirs, ours string) {
	t.Helper()
	if diff := cmp.Diff(rowsOf(program, theirs), rowsOf(program, ours)); diff != "" || len(rowsOf(program, theirs)) < 5 {
		t.Errorf("the histograms differ (-JVM +sa):\n%s", diff)
	}
}

func checkDisassembly(t *testing.T, core string) {
	t.Helper()
	var calls, unknown int
	instructions := satest.JSON[sa.Disassembly](t, "disasm", core, "java.lang.String.hashCode", "--whole").Instructions
	for _, in := range instructions {
		if in.Text == "(unknown)" && in.Bytes != "00000000" {
			unknown++
		}
		if strings.HasPrefix(in.Text, "bl 0x") && in.Target != nil && len(in.Frames) > 0 {
			calls++
		}
	}
	returns := slices.ContainsFunc(instructions, func(in sa.MachineInstruction) bool { return in.Text == "ret" })
	if calls == 0 || !returns || unknown > len(instructions)/20 {
		t.Errorf("%d calls have their target and their line, and %d instructions are unknown, in %+v", calls, unknown, instructions)
	}
}
