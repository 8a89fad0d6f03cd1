//go:build unix

package host

import (
	"syscall"
	"time"
)

// OwnCPU is the time that this program has run.
func OwnCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for itself
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
