//go:build linux

package command

import (
	"context"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestGrowthEndsInAnErrorBeforeTheLimit(t *testing.T) {
	status, _ := os.ReadFile("/proc/self/status")
	kilobytes, _ := strconv.ParseUint(string(regexp.MustCompile(`VmData:\s*(\d+)`).FindSubmatch(status)[1]), 10, 64)
	var before unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &before); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: kilobytes<<10 + 100<<20, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	defer unix.Setrlimit(unix.RLIMIT_DATA, &before) //nolint:errcheck // it is the limit that the process had
	err := withinMemory(t.Context(), func(ctx context.Context) error {
		// The pages are the kernel's own, so that a refusal is an error here and does not end the test.
		for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			pages, err := unix.Mmap(-1, 0, 128<<10, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
			if err != nil {
				return err
			}
			defer unix.Munmap(pages) //nolint:errcheck // it is a whole mapping
		}
		return ctx.Err()
	})
	if err == nil || !strings.Contains(err.Error(), "all the memory that ulimit -d leaves") {
		t.Errorf("the work ended with: %v", err)
	}
}
