package rules

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// A convoy has this many threads waiting at every look: the first if its owners mostly block, and the second if they run.
const (
	minConvoy        = 4
	minRunningConvoy = 8
)

// convoys finds the locks that a crowd waits for at every look, while the owner keeps changing.
func (q *inquiry) convoys() {
	if q.worldStopped {
		return
	}
	for _, waiters := range lockLines(q.last) {
		if len(waiters) >= minConvoy && !slices.ContainsFunc(waiters, func(t thread) bool { return q.explained[t] }) {
			q.convoy(waiters)
		}
	}
}

func lockLines(l *look.Look) [][]thread {
	return largestFirst(waitersOf(l.Threads, func(w *look.Wait) bool { return w.For.IsLock() }))
}

// sameLock goes by name or by place where it can, since objects move.
func sameLock(a, b []thread) bool {
	x, y := a[0].Wait.On, b[0].Wait.On
	return x.Address == y.Address || x.Class == y.Class && x.Name == y.Name &&
		(x.Static || place(a[0].Frames) == place(b[0].Frames))
}

func (q *inquiry) convoy(waiters []thread) {
	fewest, most := len(waiters), 0
	var owners []thread
	for _, l := range q.looks {
		lines := lockLines(l)
		i := slices.IndexFunc(lines, func(line []thread) bool { return sameLock(line, waiters) })
		if i < 0 {
			return
		}
		fewest, most = min(fewest, len(lines[i])), max(most, len(lines[i]))
		if owner := lines[i][0].Owner(); owner != nil {
			owners = append(owners, owner)
		}
	}
	blocking := slices.DeleteFunc(slices.Clone(owners), func(t thread) bool { return t.Wait == nil || t.Owner() != nil })
	enough := minRunningConvoy
	switch {
	case 2*len(blocking) > len(q.looks):
		enough = minConvoy
	case !q.watched():
		enough = minWaitersIfPassing
	}
	if fewest < enough || len(owners) == 0 || q.takesTurns(waiters[0], owners[len(owners)-1]) {
		return
	}
	if q.watched() && len(q.looks) < manyLooks {
		q.lookAgain(glanceGap)
	}
	q.addConvoy(waiters, owners, fewest, most)
}

func (q *inquiry) addConvoy(waiters, owners []thread, fewest, most int) {
	lock := waiters[0].Wait.On
	f := Finding{
		Kind: Contention, Severity: Warning, Threads: waiters,
		Summary:  fmt.Sprintf("%s are queued for %s", count(len(waiters), "thread"), lock),
		Evidence: []string{"One look cannot show whether the queue lasts."},
		Next:     []string{"stack TARGET --group"},
	}
	if owner := waiters[0].Owner(); owner != nil {
		f.Threads, f.Chain = append([]thread{owner}, waiters...), q.chain([]thread{owner}, waiters)
	}
	if q.watched() {
		distinct := len(groupBy(owners, func(t thread) int64 { return t.ID }))
		f.Evidence = []string{fmt.Sprintf("Between %d and %d waited at each of %d looks over %s, behind %s.",
			fewest, most, len(q.looks), seconds(q.window()), count(distinct, "owner"))}
		if distinct > 1 {
			f.Summary += ", whose owner keeps changing"
		}
	}
	activities := largestFirst(groupBy(owners, func(t thread) string { return place(t.Frames) }))
	for _, seen := range activities[:min(len(activities), 2)] {
		f.Evidence = append(f.Evidence, fmt.Sprintf("At %s its owner, such as %s, %s:", count(len(seen), "look"),
			seen[0].Quoted(), q.doing(seen[0])))
		f.Evidence = append(f.Evidence, trace(seen[0].Frames)...)
	}
	f.Evidence = append(f.Evidence, "Waiting: "+names(waiters), "  "+place(waiters[0].Frames))
	q.add(f)
}
