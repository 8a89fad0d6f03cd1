package sa

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
)

// A search says which objects to find.
type search struct {
	// matches is asked once for a class, and by one goroutine at a time.
	matches  func(*oops.Klass) bool
	onlyLive bool
	// limit keeps only those with the lowest addresses, unless it is 0.
	limit int
}

func extending(class string) func(*oops.Klass) bool {
	return func(k *oops.Klass) bool { return k.Extends(class) }
}

// fewInstances is how many can be read one by one during a brief stop.
const fewInstances = 2000

// instances finds objects by their class, in ascending order.
func (j *JVM) instances(m *moment, s search) ([]heap.Header, error) {
	wanted := cmp.Or(s.limit, math.MaxInt)
	if m.brief {
		wanted = min(wanted, fewInstances+1)
	}
	matches := oneAtATime(s.matches)
	// Each walker goes upwards. Once one has enough, nothing above its last can be among the lowest.
	var ceiling atomic.Uint64
	var total atomic.Int64
	ceiling.Store(math.MaxUint64)
	found := make([][]heap.Header, heap.Walkers())
	visitors := make([]heap.Visitor, len(found))
	for i := range visitors {
		isWanted := byClass(matches)
		visitors[i] = func(_ *heap.Reader, o heap.Header) error {
			if uint64(o.Address) > ceiling.Load() {
				return heap.ErrEnough
			}
			if !isWanted(o.Klass) {
				return nil
			}
			if found[i] = append(found[i], o); len(found[i]) == wanted {
				ceiling.Store(uint64(o.Address))
				return heap.ErrEnough
			}
			if len(found[i])%roomCheckInterval == 0 {
				return roomForInstances(total.Add(roomCheckInterval))
			}
			return nil
		}
	}
	err := j.eachObject(m, s.onlyLive, visitors...)
	all := slices.Concat(found...)
	slices.SortFunc(all, func(a, b heap.Header) int { return cmp.Compare(a.Address, b.Address) })
	if all = all[:min(len(all), wanted)]; len(all) > fewInstances {
		err = cmp.Or(err, m.allow(marking))
	}
	if err != nil {
		return nil, err
	}
	return all, nil
}

const roomCheckInterval = 1 << 16

// roomForInstances refuses a list as soon as it is too long to be described and printed.
func roomForInstances(count int64) error {
	const bytesEach = 200
	return debugger.MemoryRoom().Fit(count*bytesEach, fmt.Sprintf("a list of %d objects or more", count))
}

// oneAtATime lets goroutines share a test.
func oneAtATime(test func(*oops.Klass) bool) func(*oops.Klass) bool {
	var mu sync.Mutex
	return func(k *oops.Klass) bool {
		mu.Lock()
		defer mu.Unlock()
		return test(k)
	}
}

// byClass remembers a test's answers, for one goroutine.
func byClass(test func(*oops.Klass) bool) func(*oops.Klass) bool {
	type answer struct{ known, holds bool }
	var answers []answer
	return func(k *oops.Klass) bool {
		if k.Index >= len(answers) {
			answers = append(answers, make([]answer, k.Index+1)...)
		}
		a := &answers[k.Index]
		if !a.known {
			*a = answer{true, test(k)}
		}
		return a.holds
	}
}
