package command

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps quick commands from flashing a bar.
const progressDelay = 300 * time.Millisecond

// A progress shows one bar at a time, on a terminal only. A bar that cannot be drawn is no reason to stop work.
type progress struct {
	console *Console
	started time.Time

	mu   sync.Mutex
	task string
	bar  *progressbar.ProgressBar
}

func newProgress(console *Console) *progress { return &progress{console: console, started: time.Now()} }

func (p *progress) update(task string, done, total int64) {
	if !p.console.ErrIsTerminal || time.Since(p.started) < progressDelay {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if task != p.task {
		p.clear()
		p.task, p.bar = task, progressbar.NewOptions64(max(total, 1), progressbar.OptionSetWriter(p.console.Err),
			progressbar.OptionSetDescription(task), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(min(done, total))
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
