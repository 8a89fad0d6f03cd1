// Package debugger reads the bytes and OS threads of a Linux process on x86-64 or arm64,
// live or from an ELF core. It knows nothing of Java, and never writes to its
// target.
package debugger

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// A Target is a live process or a core file.
type Target interface {
	// Live reports whether the target can change.
	Live() bool
	// PID is the process id, now or when the core was written.
	PID() int
	// Time is now, or when the core was written.
	Time() time.Time
	// Mappings lists the address space in ascending order.
	Mappings() ([]Mapping, error)
	// Memory reads the target without stopping it, which suits only what never changes.
	Memory(ctx context.Context) *Memory
	// Stop holds every thread still until Resume, or for maxPause if that is not zero.
	Stop(ctx context.Context, maxPause time.Duration) (*Stop, error)
	// ThreadStats returns what the kernel has counted for each thread.
	ThreadStats() map[ThreadID]ThreadStat
	// Resources returns nil for a core that is not a snapshot.
	Resources() *Resources
	Close() error

	// filesFor lists the paths on this machine that may hold a mapping's file.
	filesFor(Mapping) []string
}

// Options say where the libraries of a moved core are.
type Options struct {
	// Sysroot holds a copy of the root file system that the process saw.
	Sysroot string
	// JDK holds a copy of the installation that the process ran from.
	JDK string
}

// Open opens a process if name is all digits, and a core file otherwise.
func Open(ctx context.Context, name string, options Options) (Target, error) {
	if name == "" || strings.Trim(name, "0123456789") != "" {
		return OpenCore(ctx, name, options)
	}
	pid, err := strconv.ParseInt(name, 10, 32)
	if err != nil {
		return nil, noSuchProcess(name)
	}
	return OpenProcess(int(pid))
}

// A Stop is one moment of a target.
type Stop struct {
	// Threads are in ascending order of id.
	Threads []Thread
	// Caveats say how the moment falls short of a consistent one.
	Caveats []string

	newSource func() source
	resume    func() time.Duration
	// hold is nil for a core.
	hold *hold
}

// Memory reads the target as it is during the stop. Reads fail once ctx is
// done, and those that must go to a live target fail once it runs again.
func (s *Stop) Memory(ctx context.Context) *Memory { return &Memory{ctx: ctx, source: s.newSource()} }

// Resume lets the target run on, and returns how long it was held. That is 0 if no thread could be stopped.
func (s *Stop) Resume() time.Duration { return s.resume() }

// Err says why a live target runs again, and is nil until it does.
func (s *Stop) Err() error {
	if s.hold == nil {
		return nil
	}
	return s.hold.err()
}
