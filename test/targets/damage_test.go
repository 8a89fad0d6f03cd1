package targets

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/cli"
	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// Each damaged core gets a thread dump, and one of these.
var alsoRun = []string{
	"histo", "retained", "verify", "heapdump -o -", "handles", "classes", "info", "flags", "counters", "heap",
	"inspect java.lang.System.props --depth 3", "bytecode java.lang.Thread -o -", "path Deadlock.ledger",
	"diagnose", "pools", "memory", "events", "exceptions", "report -o -", "stack --mixed --locals --locks --thread-locals",
	"objects java.lang.Thread --subclasses --live", "disasm java.lang.String.hashCode --whole", "types Universe --statics",
	"leaks", "waste", "classes --loaders", "histo --retained", "refs Deadlock.ledger", "path java.lang.String",
	"objects java.lang.Thread --subclasses --group-by group.name --sum len(name)",
}

// hangTime is a hundred times what a sound core takes on a loaded machine.
const hangTime = time.Minute

func TestDamagedCores(t *testing.T) {
	jdktest.Long(t)
	t.Parallel()
	for _, release := range recordedReleases {
		damageCores(t, release, len(alsoRun), func(string) {})
	}
}

var recordedReleases = []jdktest.Release{8, 11, 17, 21, 25}

// damageCores calls after with the name of each run.
func damageCores(t *testing.T, release jdktest.Release, each int, after func(string)) {
	t.Helper()
	c, path := parseImage(t, recorded(t, release)), filepath.Join(t.TempDir(), "core")
	jdktest.Check(t, os.WriteFile(path, c.data, 0o600))
	file := jdktest.Must(os.OpenFile(path, os.O_WRONLY, 0))(t)
	defer file.Close()
	places, outcomes := c.placesThatMatter(t, path), map[command.Status]int{}
	for seed := range each {
		random := rand.New(rand.NewPCG(uint64(release), uint64(seed)))
		damaged := map[int]int{}
		for group, count := places[random.IntN(len(places))], 1<<random.IntN(6); count > 0; count-- {
			offset := group[random.IntN(len(group))]
			junk := c.junk(random, offset, group)
			damaged[offset] = max(damaged[offset], len(junk))
			jdktest.Must(file.WriteAt(junk, int64(offset)))(t)
		}
		for _, line := range []string{"stack --all --virtual", alsoRun[seed%len(alsoRun)]} {
			what, words := fmt.Sprintf("JDK %d, seed %d, %s", release, seed, line), strings.Fields(line)
			outcomes[runOnDamaged(t, what, slices.Insert(words, 1, path))]++
			after(what)
		}
		for offset, length := range damaged {
			jdktest.Must(file.WriteAt(c.data[offset:min(offset+length, len(c.data))], int64(offset)))(t)
		}
	}
	if t.Logf("JDK %d: %v", release, outcomes); outcomes[command.Whole] == 2*each {
		t.Errorf("the damage to the core of %d never showed", release)
	}
}

func runOnDamaged(t *testing.T, what string, args []string) command.Status {
	t.Helper()
	// A loop that never reads the target would not notice a cancelled context.
	watchdog := time.AfterFunc(hangTime, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 2)
		panic(what + " hangs")
	})
	defer watchdog.Stop()
	var stderr strings.Builder
	status := cli.NewTree(&command.Console{Out: io.Discard, Err: &stderr}).Execute(context.Background(), args) //nolint:usetesting // see above
	if text := stderr.String(); strings.Contains(text, "a fault in sa") || strings.Contains(text, "runtime error") {
		t.Errorf("%s: %.500s", what, text[strings.LastIndex(strings.TrimSpace(text), "\n")+1:])
	}
	return status
}

// junk is what damage tends to be: zeros, ones, a flipped bit, noise, or a pointer that is good somewhere else.
func (c *image) junk(random *rand.Rand, offset int, others []int) []byte {
	switch random.IntN(6) {
	case 0:
		return make([]byte, 1<<random.IntN(10))
	case 1:
		return slices.Repeat([]byte{0xff}, 1<<random.IntN(4))
	case 2:
		return []byte{c.data[offset] ^ 1<<random.IntN(8)}
	case 3:
		return binary.LittleEndian.AppendUint32(nil, random.Uint32()>>random.IntN(32))
	}
	return c.data[others[random.IntN(len(others))]&^7:][:8]
}

// placesThatMatter returns groups of offsets: the headers, the tables, what a
// thread dump reads, and the heap. Damage at random would mostly miss them all.
func (c *image) placesThatMatter(t *testing.T, path string) [][]int {
	t.Helper()
	var headers, tables, threads, heap []int
	span := func(into *[]int, r debugger.Range) {
		for addr := r.Start; addr < min(r.End, r.Start+1<<20); addr += 4 {
			if offset := c.offset(addr); offset >= 0 && offset+8 < len(c.data) {
				*into = append(*into, offset)
			}
		}
	}
	for offset := range int(c.programs[0].Off + c.programs[0].Filesz) {
		headers = append(headers, offset)
	}
	target := jdktest.Must(debugger.OpenCore(t.Context(), path, debugger.Options{}))(t)
	defer target.Close()
	db := jdktest.Must(types.Load(t.Context(), target))(t)
	for _, table := range []string{"Structs", "Types", "IntConstants"} {
		start := jdktest.Must(db.Memory().Pointer(jdktest.Must(db.Module().Lookup("gHotSpotVM" + table))(t)))(t)
		span(&tables, debugger.Range{Start: start, End: start + 16<<10})
	}
	stop := jdktest.Must(target.Stop(t.Context(), 0))(t)
	watched := db.Memory().Watched(func(r debugger.Range) { span(&threads, debugger.Range{Start: r.Start, End: min(r.End, r.Start+256)}) })
	vm := jdktest.Must(runtime.New(db.At(watched), stop.Threads))(t)
	for _, thread := range jdktest.Must(vm.JavaThreads())(t) {
		jdktest.Must(thread.Java().Frames())(t)
		span(&heap, debugger.Range{Start: thread.Java().Object - 8<<10, End: thread.Java().Object + 8<<10})
	}
	jdktest.Must(vm.Deadlocks())(t)
	jdktest.Must(vm.Handles())(t)
	slices.Sort(threads)
	threads = slices.Compact(threads)
	return [][]int{headers, tables, threads, threads, heap}
}
