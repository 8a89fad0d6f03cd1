//go:build soak

package vm_test

import (
	"fmt"
	"testing"
)

func TestSoakGeneratedPrograms(t *testing.T) {
	const batch = 200
	for first := 0; first < 2000; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) { checkGenerated(t, first, batch) })
	}
}

func TestSoakDamagedClasses(t *testing.T) {
	expectAsHotSpot(t, []mode{mixed}, 0, asIs, "-Drounds=100000", "-cp", classes(t, "suite"), "DamagedClasses")
}
