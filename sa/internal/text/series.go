package text

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A Series is the dumps of one JVM, oldest first.
type Series []*Dump

// Last returns the newest dump.
func (s Series) Last() *Dump { return s[len(s)-1] }

// String names the JVM as far as its dumps do.
func (s Series) String() string {
	d := s.Last()
	name := cmp.Or(d.Source, "the JVM")
	if d.PID != 0 {
		name = fmt.Sprint("process ", d.PID)
	}
	if !d.Time.IsZero() {
		name += " at " + d.Time.Format(time.DateTime)
	}
	return name
}

// ByJVM has last the JVM whose dump is newest. Dumps without times keep their order.
func ByJVM(dumps []*Dump) (all []Series) {
	dumps = slices.Clone(dumps)
	if !slices.ContainsFunc(dumps, func(d *Dump) bool { return d.Time.IsZero() }) {
		slices.SortStableFunc(dumps, func(a, b *Dump) int { return a.Time.Compare(b.Time) })
	}
	for _, d := range dumps {
		var own Series
		if i := slices.IndexFunc(all, func(s Series) bool { return sameJVM(s.Last(), d) }); i >= 0 {
			own = all[i]
			all = slices.Delete(all, i, i+1)
		}
		all = append(all, append(own, d))
	}
	for i, s := range all {
		all[i] = s.timed()
	}
	return all
}

// pairs yields the threads of two dumps that have one id.
func pairs(a, b *Dump) func(func(*Thread, *Thread) bool) {
	return func(yield func(*Thread, *Thread) bool) {
		byID := make(map[int64]*Thread, len(a.Threads))
		for _, t := range a.Threads {
			byID[t.ID] = t
		}
		for _, t := range b.Threads {
			if other := byID[t.ID]; other != nil && t.ID != 0 && !yield(other, t) {
				return
			}
		}
	}
}

func differ[T comparable](a, b T) bool { return a != b && a != *new(T) && b != *new(T) }

func sameJVM(a, b *Dump) bool {
	if differ(a.PID, b.PID) || a.Source != b.Source || differ(Release(a.VM), Release(b.VM)) {
		return false
	}
	var shared, renamed, replaced int
	for x, y := range pairs(a, b) {
		shared++
		if x.Name != y.Name {
			renamed++
		}
		if !sameThread(x, y, a.Time, b.Time) {
			replaced++
		}
	}
	// Most decide: a compiler's thread comes back under its old id, and one that is starting has no true age yet.
	return 2*replaced <= shared && (2*renamed < shared || a.PID != 0 && a.PID == b.PID)
}

// sameThread relies on a thread's keeping its OS thread and its address for life, and on its growing older with the clock.
func sameThread(x, y *Thread, then, now time.Time) bool {
	// Clocks are set, and a dump's time has no zone.
	const drift, zoneStep = time.Minute, 15 * time.Minute
	off := (y.Age - x.Age - now.Sub(then)).Abs() % zoneStep
	isTimed := x.Age > 0 && y.Age > 0 && !then.IsZero() && !now.IsZero()
	restarted := isTimed && off > drift && off < zoneStep-drift
	moved := differ(x.Address, y.Address) && x.ID != int64(x.NID)
	return !restarted && !moved && !differ(x.NID, y.NID)
}

// timed orders the dumps by their threads' ages, which are finer than their own times, and drops one that was given twice.
func (s Series) timed() Series {
	since := map[*Dump]time.Duration{}
	for _, d := range s {
		for x, y := range pairs(s[0], d) {
			if x.Age > 0 && y.Age > 0 {
				since[d] = y.Age - x.Age
				break
			}
		}
	}
	if len(since) == len(s) {
		start := s[0].Time
		slices.SortStableFunc(s, func(a, b *Dump) int { return cmp.Compare(since[a], since[b]) })
		for _, d := range s {
			d.moment = start.Add(since[d])
		}
	} else if !slices.ContainsFunc(s, func(d *Dump) bool { return d.Time.IsZero() }) {
		for _, d := range s {
			d.moment = d.Time
		}
	}
	return slices.CompactFunc(s, func(a, b *Dump) bool { return len(since) == len(s) && a.moment.Equal(b.moment) })
}
