package analysis

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/host"
)

// An Event is an entry in one of the VM's logs.
type Event struct {
	Log    string
	Time   time.Duration
	Thread Address
	Text   string
}

// The VM exports nothing of its event logs, so they are found by their shape.
// Each is a C++ object that a variable of libjvm points at: a vtable, the next
// log, a mutex, one or two names, and then a ring of as many records as a flag says.
const maxLogWords = 48

// textSizes are those of the buffers in the logs' records.
var textSizes = []int{256, 512, 1024}

type eventLog struct {
	name          string
	next, records Address
	count         int
}

func (s *Subject) readEvents() ([]Event, error) {
	length, err := s.model.DB.IntFlag("LogEventsBufferEntries")
	if enabled, _ := s.model.DB.Enabled("LogEvents"); err != nil || !enabled {
		return nil, cmp.Or(err, debugger.Errorf(debugger.Unsupported, "this JVM keeps no log of its events"))
	}
	pointers, err := s.pointersOutOfVM()
	var events []Event
	seen, read := map[Address]bool{}, map[Address]bool{}
	for _, addr := range pointers {
		for !seen[addr] {
			log, ok := s.logAt(addr, length)
			// A small object just before a log seems to be that log.
			if ok && !read[log.records] {
				read[log.records], events = true, append(events, s.recordsOf(log)...)
			}
			seen[addr], addr = true, log.next
		}
	}
	if len(read) == 0 {
		return nil, cmp.Or(err, debugger.Errorf(debugger.Unsupported, "this JVM's logs of its events cannot be found"))
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	return events, nil
}

// pointersOutOfVM lists the words of libjvm's variables that point at writable memory elsewhere.
func (s *Subject) pointersOutOfVM() ([]Address, error) {
	mappings, err := s.target.Mappings()
	vm := s.model.DB.Module()
	var pointers []Address
	for _, m := range mappings {
		start, end := max(m.Start, vm.Start), min(m.End, vm.End)
		if !m.Writable || start >= end {
			continue
		}
		words, readErr := s.model.Memory.Pointers(start, int(end-start)/debugger.WordSize)
		err = cmp.Or(err, readErr)
		for _, word := range words {
			if word == 0 || word%debugger.WordSize != 0 || vm.Contains(word) {
				continue
			}
			if to, _ := debugger.MappingAt(mappings, word); to.Writable && !to.Executable {
				pointers = append(pointers, word)
			}
		}
	}
	return pointers, err
}

// logAt returns false for whatever is not a log, readable or not.
func (s *Subject) logAt(addr Address, length int) (eventLog, bool) {
	vm := s.model.DB.Module()
	if vtable, _ := s.model.Memory.Pointer(addr); !vm.Contains(vtable) {
		return eventLog{}, false
	}
	words, _ := s.model.Memory.Pointers(addr, maxLogWords)
	for i := 4; i+2 < len(words); i++ {
		index, count := int(words[i]>>32), int(uint32(words[i+1]))
		if int(uint32(words[i])) != length || !vm.Contains(words[i-1]) || index >= length || count > length ||
			count < length && index != count {
			continue
		}
		// Where there are two names, the first is the one for people.
		for _, word := range words[i-2 : i] {
			if name, _ := s.model.Memory.CString(word); vm.Contains(word) && isTitle(name) {
				return eventLog{name, words[1], words[i+2], count}, true
			}
		}
	}
	return eventLog{}, false
}

func isTitle(text string) bool {
	return len(text) > 3 && unicode.IsUpper(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}

// recordsOf reads records of a time, a thread and a text. Newer texts start with a pointer to themselves.
func (s *Subject) recordsOf(log eventLog) []Event {
	if log.count == 0 {
		return nil
	}
	header := 2 * debugger.WordSize
	if self, _ := s.model.Memory.Pointer(log.records.Plus(header)); self == log.records.Plus(header).Word(1) {
		header += debugger.WordSize
	}
	// A record of the heap's history also says whether it is from before the collection.
	for _, size := range textSizes {
		for _, stride := range []int{header + size, header + size + debugger.WordSize} {
			if events := s.recordsEvery(log, header, stride); events != nil {
				return events
			}
		}
	}
	s.gap("the log of "+log.name, debugger.Errorf(debugger.Corrupt, "its records at %v make no sense", log.records))
	return nil
}

// recordsEvery returns nil unless every record makes sense at that distance from the last.
func (s *Subject) recordsEvery(log eventLog, header, stride int) []Event {
	const earliest, latest = 1e-6, 1e9
	var events []Event
	for i := range log.count {
		record, err := s.model.Memory.Bytes(log.records.Plus(i*stride), stride)
		if err != nil {
			return nil
		}
		seconds, text := math.Float64frombits(binary.LittleEndian.Uint64(record)), host.CString(record[header:])
		if !(earliest < seconds && seconds < latest) || header+len(text) == stride {
			return nil
		}
		events = append(events, Event{
			log.name, time.Duration(seconds * float64(time.Second)),
			Address(binary.LittleEndian.Uint64(record[8:])), strings.TrimSpace(text),
		})
	}
	return events
}
