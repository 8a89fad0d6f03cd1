//go:build linux

package debugger

import (
	"maps"
	"slices"
	"sync"
)

// holds has every stop that this program keeps.
var holds = holdSet{members: map[*hold]bool{}}

type holdSet struct {
	// gate is locked while no thread may be stopped. A sampler holds it for reading while it has any.
	gate sync.RWMutex

	mu      sync.Mutex
	members map[*hold]bool
}

func (s *holdSet) add(h *hold) {
	s.gate.RLock()
	defer s.gate.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members[h] = true
}

func (s *holdSet) remove(h *hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.members, h)
}

func (s *holdSet) list() []*hold {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.members))
}

// LetGoDuring lets go of every process that this program has stopped, and stops no other until suspend returns.
// A program that can be suspended, as by Ctrl-Z, should catch that signal and suspend itself in here.
func LetGoDuring(suspend func()) {
	holds.gate.Lock()
	defer holds.gate.Unlock()
	for _, h := range holds.list() {
		h.end(errSuspending)
		<-h.finished
	}
	suspend()
}
