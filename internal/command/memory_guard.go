package command

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"example.com/jvmsa/sa/debugger"
)

const (
	// leastMemory is what a thread dump of a small JVM takes, and lastMemory what it takes to end with an error.
	leastMemory = 24 << 20
	lastMemory  = 12 << 20
	// fastestGrowth is more than sa can take in a millisecond.
	fastestGrowth = 3 << 20
)

// withinMemory ends a command with an error just before the kernel would end it, or the JVM beside it.
// That is for needs that cannot be foreseen. The others are refused before the work begins.
func withinMemory(ctx context.Context, work func(context.Context) error) error {
	room := debugger.MemoryRoom()
	if err := room.Fit(leastMemory, "sa"); err != nil {
		return err
	}
	var watcher sync.WaitGroup
	defer watcher.Wait()
	guarded, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watcher.Go(func() { cancel(watchMemory(guarded, room)) })
	err := work(guarded)
	if err != nil && guarded.Err() != nil {
		return context.Cause(guarded)
	}
	return err
}

// watchMemory returns an error when the room is used up. It looks more often as that comes nearer.
func watchMemory(ctx context.Context, room debugger.Room) error {
	// GOMEMLIMIT may have set one.
	given := debug.SetMemoryLimit(-1)
	defer debug.SetMemoryLimit(given)
	for ; room.Bytes >= lastMemory; room = debugger.MemoryRoom() {
		// Near the end, Go's collector works harder rather than let garbage take the rest.
		debug.SetMemoryLimit(min(given, goMemory()+(room.Bytes-lastMemory)/2))
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Duration(min(room.Bytes/fastestGrowth, 1000)) * time.Millisecond):
		}
	}
	return debugger.Errorf(debugger.Failed,
		"sa has taken all the memory that %s leaves; run it where there is more", room.Bound)
}

// goMemory is what the runtime counts against its limit.
func goMemory() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
