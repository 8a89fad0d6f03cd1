//go:build !linux

package debugger

import (
	"context"
	"os"
	"runtime"
	"time"
)

// This system runs no Linux process, so OpenProcess fails, and nothing that needs one is reached.

var errNoProcesses = Errorf(Unsupported,
	"a live JVM can be read only on Linux, and this is %s; run `sa snapshot PID -o FILE` there, and open that file here",
	runtime.GOOS)

const workingDir = 0

func readSmallFileAt(int, string) (string, error)                   { return "", errNoProcesses }
func sinceBoot() time.Duration                                      { return 0 }
func monotonic() time.Duration                                      { return 0 }
func schedulerLags(map[int][]ThreadID) map[int]time.Duration        { return nil }
func (*process) read(Address, []byte) error                         { return errNoProcesses }
func (*process) Stop(context.Context, time.Duration) (*Stop, error) { return nil, errNoProcesses }
func processClock(int) time.Duration                                { return 0 }
func rereadSmallFile(*os.File) string                               { return "" }
func newMemoryStore() store                                         { return nil }
func newFileStore(*os.File, bool) store                             { return nil }

type hold struct{}

func (*hold) err() error { return nil }
func (*hold) stalled()   {}

// LetGoDuring calls suspend, since no process is ever stopped here.
func LetGoDuring(suspend func()) { suspend() }

// Catch has no thread to catch.
func (*Sampler) Catch([]*Activity, func(*Sample)) ([]*Sample, error) { return nil, errNoProcesses }

// MemoryRoom is not known on this system, and so has no bound.
func MemoryRoom() Room { return unbounded }

// FileRoom is not known on this system, and so has no bound.
func FileRoom(*os.File) Room { return unbounded }
