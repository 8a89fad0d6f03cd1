//go:build soak

package vm_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSoakGeneratedPrograms(t *testing.T) {
	const batch = 200
	for first := 0; first < 2000; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) { checkGenerated(t, first, batch) })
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
