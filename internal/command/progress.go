package command

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	// progressDelay keeps quick commands from flashing a bar.
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// A progress shows one bar at a time, on a terminal only. It draws on a goroutine of
// its own: a terminal can block, as after Ctrl-S, and the target may be stopped meanwhile.
type progress struct {
	console     *Console
	stop, ended chan struct{}

	mu     sync.Mutex
	latest step
}

type step struct {
	task        string
	done, total int64
}

func newProgress(console *Console) *progress {
	p := &progress{console: console, stop: make(chan struct{}), ended: make(chan struct{})}
	go p.draw()
	return p
}

func (p *progress) update(task string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = step{task, done, total}
}

func (p *progress) now() step {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

// draw ignores errors, since a bar that cannot be drawn is no reason to stop work.
func (p *progress) draw() {
	defer close(p.ended)
	var bar *progressbar.ProgressBar
	var task string
	erase := func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	defer erase()
	for wait := progressDelay; p.console.ErrIsTerminal; wait = progressInterval {
		select {
		case <-p.stop:
			return
		case <-time.After(wait):
		}
		now := p.now()
		if now.task != task {
			erase()
			task = now.task
			bar = progressbar.NewOptions64(max(now.total, 1), progressbar.OptionSetWriter(p.console.Err),
				progressbar.OptionSetDescription(task), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set64(min(now.done, now.total))
		}
	}
}

func (p *progress) close() {
	close(p.stop)
	<-p.ended
}
