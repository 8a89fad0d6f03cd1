package watch

import (
	"slices"
	"time"

	"example.com/jvmsa/sa"
)

// A trouble is the findings, from one look to the next, that have a kind or a thread in common.
// One hang may be named in several ways as it spreads.
type trouble struct {
	kinds       map[string]bool
	threads     map[int64]bool
	first, last time.Time
	// kept means that its evidence is on disk.
	kept bool
}

func (t *trouble) includes(f sa.Finding) bool {
	return t.kinds[f.Kind] || slices.ContainsFunc(f.Threads, func(thread sa.Ref) bool { return t.threads[thread.ID] })
}

// troubles are those of one JVM that have not ended.
type troubles []*trouble

// note takes the findings of one look. It returns those that start a trouble, and counts the kept troubles that have ended.
// One that is not yet kept must be at every look. One that is must stay away for the grace, so that it cannot come and go.
func (ts *troubles) note(findings []sa.Finding, now time.Time, grace time.Duration) (began []sa.Finding, ended int) {
	for _, f := range findings {
		i := slices.IndexFunc(*ts, func(t *trouble) bool { return t.includes(f) })
		if i < 0 {
			i, began = len(*ts), append(began, f)
			*ts = append(*ts, &trouble{kinds: map[string]bool{}, threads: map[int64]bool{}, first: now})
		}
		t := (*ts)[i]
		t.kinds[f.Kind], t.last = true, now
		for _, thread := range f.Threads {
			t.threads[thread.ID] = true
		}
	}
	*ts = slices.DeleteFunc(*ts, func(t *trouble) bool {
		over := t.last != now && (!t.kept || now.Sub(t.last) >= grace)
		if over && t.kept {
			ended++
		}
		return over
	})
	return began, ended
}

// due reports whether one that is not kept has lasted.
func (ts troubles) due(now time.Time, after time.Duration) bool {
	return slices.ContainsFunc(ts, func(t *trouble) bool { return !t.kept && now.Sub(t.first) >= after })
}

// firstNew returns the first of some findings that no kept trouble includes.
func (ts troubles) firstNew(findings []sa.Finding) (_ sa.Finding, found bool) {
	for _, f := range findings {
		if !slices.ContainsFunc(ts, func(t *trouble) bool { return t.kept && t.includes(f) }) {
			return f, true
		}
	}
	return sa.Finding{}, false
}

// settle is for after an attempt to keep evidence, which serves for all. If there is none, each must last again.
func (ts troubles) settle(kept bool, now time.Time) {
	for _, t := range ts {
		t.kept, t.first = t.kept || kept, now
	}
}
