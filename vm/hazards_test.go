package vm_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

var logLines = regexp.MustCompile(`(?m)^\[.*\]\[(warning|error) *\].*\n`)

func withoutLog(o outcome) outcome {
	o.Stdout = logLines.ReplaceAllString(o.Stdout, "")
	return o
}

func TestNativeHazards(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"underAProfiler", "deepInNativeCode", "withoutThreads", "lookUp", "besideACriticalRegion"} {
		t.Run(name, func(t *testing.T) {
			expectAsHotSpot(t, []mode{mixed}, 0, withoutLog, slices.Concat([]string{"-Xmx64m", "-Xss32m"}, nativeArguments(t, "Hazards"), []string{name})...)
		})
	}
}

// HotSpot is no oracle here, since its compiled code throws the error some time after the access.
func TestTruncatedFileThrowsAtTheAccess(t *testing.T) {
	t.Parallel()
	for _, m := range []mode{interpreted, batch} {
		ours(t).with(m.options...).expect(t, "10 kinds of access\n", "-cp", programPath(t), "Truncated", filepath.Join(t.TempDir(), "mapped"))
	}
}
