package jdktest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

// RequireScreen returns the first of some programs that scripts/setup-screens has unpacked, or that is on the PATH.
func RequireScreen(t testing.TB, names ...string) string {
	t.Helper()
	Long(t)
	for _, name := range names {
		for _, candidate := range []string{filepath.Join(Must(CacheDir())(t), "screens", "bin", name), name} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	Unavailable(t, fmt.Errorf("%s is not installed; run make setup", names[0]))
	return ""
}
