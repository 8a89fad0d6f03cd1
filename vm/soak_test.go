//go:build soak

package vm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakGeneratedPrograms(t *testing.T) {
	const size = 100
	for first := 0; first < 20_000; first += size {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			checkGenerated(t, first, size, batch, compiled)
		})
	}
}

func TestSoakDamagedClasses(t *testing.T) {
	// Code that is garbled breaks several rules, and the two VMs may notice different ones first.
	either := func(o outcome) outcome {
		o.Stdout = strings.ReplaceAll(o.Stdout, "VerifyError", "ClassFormatError")
		return o
	}
	expectAsHotSpot(t, []mode{mixed}, 0, either, "-Drounds=30000", "-cp", classes(t, "suite"), "DamagedClasses")
}

func TestSoakRaces(t *testing.T) {
	expectAsHotSpot(t, suiteModes, 0, asIs, "-Xmx32m", "-Drounds=10000", "-cp", classes(t, "suite"), "Races")
}

// More classes come and go than the metaspace could hold at once.
func TestSoakUnloading(t *testing.T) {
	expectAsHotSpot(t, []mode{mixed}, 0, asIs, "-Xmx256m", "-Dplugins=3000", "-Dpadding=5", "-cp", classes(t, "suite"), "Unloading")
}

func TestSoakMetaspaceComesBack(t *testing.T) {
	if got := ours(t).succeed(t, "-cp", classes(t, "suite"), "Footprint", "metaspace"); !strings.HasPrefix(got, "Metaspace, then class L\n") {
		t.Error(got)
	}
}

// Go's runtime allows 10,000 unless it is told otherwise.
func TestSoakManyThreads(t *testing.T) {
	expectAsHotSpot(t, []mode{mixed}, 0, asIs, "-cp", programPath(t), "Crowd", "10500")
}

// Go puts its heap at a random address. This build of its runtime always chooses one that the VM needs.
func TestSoakGoHeapInLowMemory(t *testing.T) {
	source := filepath.Join(strings.TrimSpace(machine{"go"}.succeed(t, "env", "GOROOT")), "src/runtime/malloc.go")
	text, err := os.ReadFile(source)
	jdktest.Check(t, err)
	choice := regexp.MustCompile(`randHeapBase = alignUp.*`)
	if !choice.Match(text) {
		t.Fatal(source, "no longer chooses the heap's address in the way that this test knows")
	}
	dir := t.TempDir()
	changed, overlay, jvm := filepath.Join(dir, "malloc.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "jvm")
	jdktest.Check(t, os.WriteFile(changed, choice.ReplaceAll(text, []byte("randHeapBase = 0x58000000")), 0o600))
	jdktest.Check(t, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, source, changed), 0o600))
	build(t, "go", "build", "-overlay", overlay, "-o", jvm, "../cmd/jvm")
	hello := []string{"-cp", programPath(t), "Hello"}
	machine{jvm}.with(ours(t)[1:]...).expect(t, hotSpot(t).succeed(t, hello...), hello...)
}

func TestSoakIntrinsics(t *testing.T) {
	for seed := range 20 {
		checkIntrinsics(t, fmt.Sprint(seed+1))
	}
}
