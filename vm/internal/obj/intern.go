package obj

import (
	"maps"
	"sync"

	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/thread"
)

// A StringTable holds the interned strings weakly.
type StringTable struct {
	mu     sync.Mutex
	slots  thread.Storage
	byText map[string]Ref
	// live is the size of the table after the last purge.
	live int
}

// Intern returns the table's string, which is candidate if it had none.
func (s *StringTable) Intern(text string, candidate layout.Oop) layout.Oop {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := s.byText[text]
	switch {
	case entry.Oop() != 0 || candidate == 0:
		return entry.Oop()
	case entry == Null:
		s.byText[text] = Ref(s.slots.New(candidate))
	default:
		*entry.Slot().Oop() = candidate
	}
	return candidate
}

// Purge forgets the strings that have died. After a young collection it waits
// until there may be enough of them to pay for the search.
func (s *StringTable) Purge(afterFull bool) {
	if !afterFull && len(s.byText) <= 2*s.live {
		return
	}
	maps.DeleteFunc(s.byText, func(_ string, entry Ref) bool {
		dead := entry.Oop() == 0
		if dead {
			s.slots.Delete(entry.Slot())
		}
		return dead
	})
	s.live = len(s.byText)
}

func (s *StringTable) Init() {
	s.slots.Blocks, s.byText = &layout.Shared.InternedStrings, map[string]Ref{}
}
