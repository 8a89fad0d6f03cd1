//go:build soak

package vm_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSoakGeneratedPrograms(t *testing.T) {
	const size = 100
	for first := 0; first < 2000; first += size {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			checkGenerated(t, first, size, interpreted, batch, compiled)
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
