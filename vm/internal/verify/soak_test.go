//go:build soak

package verify_test

import "testing"

func TestSoakDamagedClasses(t *testing.T) { damage(t, 5_000_000) }
