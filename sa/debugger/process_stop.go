package debugger

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

func (p *process) Stop(ctx context.Context, maxPause time.Duration) (*Stop, error) {
	if !p.exists() {
		return nil, p.exited()
	}
	var (
		stop     Stop
		held     = make(chan error)
		release  = make(chan struct{})
		released = make(chan time.Duration, 1)
		running  atomic.Bool
	)
	onDisposableThread(func() {
		start := time.Now()
		var expired <-chan time.Time
		if maxPause > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, maxPause, pauseExpired(maxPause))
			defer cancel()
			expired = time.After(maxPause)
		}
		t := tracer{process: p, tracees: map[ThreadID]*tracee{}}
		err := t.stopAll(ctx)
		stop.Threads, stop.Caveats = t.threads(), t.caveats()
		if err != nil {
			t.detachAll()
			held <- err
			return
		}
		held <- nil
		select {
		case <-release:
		case <-expired:
		}
		running.Store(true)
		t.detachAll()
		released <- time.Since(start)
	})
	if err := <-held; err != nil {
		return nil, err
	}
	stop.resume = sync.OnceValue(func() time.Duration { close(release); return <-released })
	stop.newSource = func() source {
		return newPageCache(func(addr Address, buffer []byte) error {
			err := p.read(addr, buffer)
			// Checked after the read, so that no byte is from after the release.
			if running.Load() {
				return pauseExpired(maxPause)
			}
			return err
		})
	}
	return &stop, nil
}

func pauseExpired(maxPause time.Duration) error {
	if maxPause == 0 {
		return Errorf(Interrupted, "the target runs again")
	}
	return Errorf(Interrupted, "the target was let go after the longest pause allowed, %v", maxPause)
}

// onDisposableThread runs f on an OS thread that ends with it. Every ptrace
// request must come from one thread, and only that thread's end frees a tracee
// that never stopped.
func onDisposableThread(f func()) {
	claimed := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() {
			// Go never ends the main thread. Occupy it until another is found.
			onDisposableThread(f)
			runtime.UnlockOSThread()
			close(claimed)
			return
		}
		close(claimed)
		f()
	}()
	<-claimed
}
