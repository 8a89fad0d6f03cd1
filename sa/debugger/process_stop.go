//go:build linux

package debugger

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Why a hold ends.
var (
	errResumed    = errors.New("resumed")
	errExpired    = errors.New("expired")
	errSuspending = errors.New("suspending")
	errStalled    = errors.New("stalled")
)

// A hold is one stop of a live process, from its tracer's side. The tracer has an OS
// thread to itself, and so lets go on time whatever the rest of this program waits for.
type hold struct {
	tracer
	maxPause time.Duration
	// ended is cancelled by end, with one of the reasons above, or because stopping was interrupted.
	ended context.Context
	end   context.CancelCauseFunc
	// released is set before any thread runs again.
	released atomic.Bool
	// finished is closed once every thread runs, and pause is known.
	finished chan struct{}
	pause    time.Duration
}

func (p *process) Stop(ctx context.Context, maxPause time.Duration) (*Stop, error) {
	if p.changeVia(); !p.exists() {
		return nil, p.exited()
	}
	h := &hold{
		tracer:   tracer{process: p, tracees: map[ThreadID]*tracee{}},
		maxPause: maxPause,
		finished: make(chan struct{}),
	}
	h.ended, h.end = context.WithCancelCause(context.Background())
	stop := &Stop{hold: h, newSource: func() source { return newPageCache(h.read) }}
	stop.resume = sync.OnceValue(h.resume)
	// Once the threads are stopped, the hold outlasts the context of this call.
	unlink := context.AfterFunc(ctx, func() { h.end(context.Cause(ctx)) })
	defer unlink()
	holds.add(h)
	held := make(chan error, 1)
	onDisposableThread(func() { h.run(stop, held) }, h.finish)
	if err := <-held; err != nil {
		<-h.finished
		switch {
		case errors.Is(err, errSuspending):
			return p.Stop(ctx, maxPause)
		case errors.Is(err, errExpired):
			return nil, h.err()
		}
		return nil, err
	}
	return stop, nil
}

// run stops the threads, tells held how that went, and lets them go when the hold ends.
func (h *hold) run(stop *Stop, held chan<- error) {
	err := h.claim(h.ended)
	start := time.Now()
	if err == nil {
		err = h.stopWithinLimit()
		stop.Threads, stop.Caveats = h.threads(), h.caveats()
	}
	holding := h.count(stopped) > 0
	if held <- err; err == nil {
		var expired <-chan time.Time
		if h.maxPause > 0 && holding {
			expired = time.After(h.maxPause - time.Since(start))
		}
		select {
		case <-h.ended.Done():
		case <-expired:
			h.end(errExpired)
		}
	}
	h.released.Store(true)
	if h.detachAll(); holding || h.count(asked) > 0 {
		h.pause = time.Since(start)
	}
}

func (h *hold) stopWithinLimit() error {
	if h.maxPause > 0 {
		defer time.AfterFunc(h.maxPause, func() { h.end(errExpired) }).Stop()
	}
	return h.stopAll(h.ended)
}

func (h *hold) finish() {
	holds.remove(h)
	close(h.finished)
}

// stalled lets go, because what the target is stopped for has come to wait for a disk.
func (h *hold) stalled() { h.end(errStalled) }

func (h *hold) resume() time.Duration {
	h.end(errResumed)
	<-h.finished
	return h.pause
}

// read checks the hold after it has read, so that no byte is from after the release.
func (h *hold) read(addr Address, buffer []byte) error {
	var err error
	if !h.released.Load() {
		err = h.process.read(addr, buffer)
	}
	if ended := h.err(); ended != nil {
		return ended
	}
	return err
}

// err gives the pause that was measured. It is longer than the limit if this program was itself stopped.
func (h *hold) err() error {
	if !h.released.Load() {
		return nil
	}
	<-h.finished
	pause := h.pause.Round(100 * time.Microsecond)
	switch cause := context.Cause(h.ended); {
	case errors.Is(cause, errExpired):
		return Errorf(Interrupted, "the target was let go after %v, for the longest pause allowed, %v", pause, h.maxPause)
	case errors.Is(cause, errStalled):
		return Errorf(Interrupted, "the target was let go after %v, because the disk that it was copied to had stalled", pause)
	case errors.Is(cause, errSuspending):
		return Errorf(Interrupted, "the target was let go after %v, because sa was suspended", pause)
	}
	return Errorf(Interrupted, "the target runs again")
}

// onDisposableThread runs f on an OS thread that ends with it, and calls ended when the kernel is done with that thread.
// Every ptrace request must come from one thread, and only that thread's end frees a tracee that never stopped.
func onDisposableThread(f, ended func()) {
	claimed := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() {
			// Go never ends the main thread. Occupy it until another is found.
			onDisposableThread(f, ended)
			runtime.UnlockOSThread()
			close(claimed)
			return
		}
		close(claimed)
		f()
		go awaitEnd(unix.Gettid(), ended)
	}()
	<-claimed
}

// awaitEnd relies on the kernel freeing a thread's tracees before its id (exit_notify in kernel/exit.c).
func awaitEnd(thread int, ended func()) {
	// If this program is itself being debugged, the thread lingers as a zombie, which has no tracees.
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); {
		if unix.Tgkill(unix.Getpid(), thread, 0) != nil {
			break
		}
		nap()
	}
	ended()
}

// nap sleeps for less than Go's timers can.
func nap() {
	_ = unix.Nanosleep(&unix.Timespec{Nsec: 20_000}, nil) // waking early does no harm
}
