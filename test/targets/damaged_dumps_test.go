package targets

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

var dumpCommands = []string{
	"histo", "leaks", "retained", "waste", "stack --locals", "diagnose", "classes --loaders", "exceptions", "info",
	"path java.lang.String", "inspect java.lang.System.props --depth 3", "report -o -",
	"objects java.util.HashMap --sum size --where len(this)>0",
}

func TestDamagedHeapDumps(t *testing.T) {
	t.Parallel()
	damageDump(t, recordedDump(t, 21), 3*len(dumpCommands))
}

func recordedDump(t *testing.T, release jdktest.Release) []byte {
	t.Helper()
	return []byte(satest.Text(t, "heapdump", satest.Recorded(release), "-o", "-"))
}

// damageDump overwrites some bytes, favours the values that lengths and tags are wrong with, and sometimes cuts the file.
func damageDump(t *testing.T, whole []byte, runs int) {
	t.Helper()
	path, outcomes := filepath.Join(t.TempDir(), "dump"), map[command.Status]int{}
	for seed := range runs {
		random, data := rand.New(rand.NewPCG(uint64(len(whole)), uint64(seed))), slices.Clone(whole)
		for range 1 << random.IntN(11) {
			// The names and classes, at the front, matter most.
			at := random.IntN(len(data) >> random.IntN(3))
			data[at] = []byte{0, 1, 0x20, 0x21, 0x23, 0x7f, 0xff, byte(random.Uint32())}[random.IntN(8)]
		}
		if random.IntN(4) == 0 {
			data = data[:random.IntN(len(data))]
		}
		jdktest.Check(t, os.WriteFile(path, data, 0o600))
		line := dumpCommands[seed%len(dumpCommands)]
		outcomes[runOnDamaged(t, fmt.Sprintf("seed %d, %s", seed, line), slices.Insert(strings.Fields(line), 1, path))]++
	}
	if t.Logf("%v", outcomes); outcomes[command.Whole] == runs || outcomes[command.NoAnswer] == runs {
		t.Errorf("the damage never showed, or always ruined the dump: %v", outcomes)
	}
}
