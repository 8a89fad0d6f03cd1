package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// threadView is the section on threads.
type threadView struct {
	Groups []group
	Count  int
	States map[string]int
	// Dumps counts those that were compared, Unmoved the threads that stayed,
	// and Busiest are those that used most CPU meanwhile.
	Dumps, Unmoved int
	Busiest        []sa.ThreadStack
}

// A group is the threads with one stack.
type group struct {
	sa.StackGroup
	Members []member
}

// A member has the locks that the rest of its group does not share.
type member struct {
	sa.Ref
	Locks string
}

func viewThreads(dump *sa.ThreadDump, waits []sa.Wait) threadView {
	v := threadView{States: map[string]int{}, Dumps: len(dump.Earlier) + 1}
	byID := make(map[int64]*sa.ThreadStack, len(dump.Threads))
	for i, t := range dump.Threads {
		if byID[t.ID] = &dump.Threads[i]; t.CPUSinceFirst > 0 {
			v.Busiest = append(v.Busiest, t)
		}
	}
	const mostBusy = 5
	slices.SortStableFunc(v.Busiest, func(a, b sa.ThreadStack) int { return cmp.Compare(b.CPUSinceFirst, a.CPUSinceFirst) })
	v.Busiest = v.Busiest[:min(len(v.Busiest), mostBusy)]
	owned := ownedLocks(waits)
	for _, stack := range dump.Groups {
		g := group{StackGroup: stack}
		for _, ref := range stack.Threads[:min(len(stack.Threads), MostNamed)] {
			g.Members = append(g.Members, member{
				ref, strings.Join(append(ownLocks(byID[ref.ID], stack), owned[ref.ID]...), "; "),
			})
		}
		v.Groups, v.Count = append(v.Groups, g), v.Count+g.Count
		if g.State != "" {
			v.States[string(g.State)] += g.Count
		}
		if g.Unmoved {
			v.Unmoved += g.Count
		}
	}
	return v
}

func lockWords(lock runtime.Lock) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(report.LockLine(lock), "- ")), " ")
}

func ownLocks(t *sa.ThreadStack, shared sa.StackGroup) (lines []string) {
	if t == nil {
		return nil
	}
	for i, frame := range slices.Concat(t.MountedFrames, t.Frames) {
		for _, lock := range frame.Locks {
			if i < len(shared.Frames) && !slices.Contains(shared.Frames[i].Locks, lock) {
				lines = append(lines, lockWords(lock))
			}
		}
	}
	return slices.Compact(lines)
}

// ownedLocks has, by owner, the locks that are waited for and that no frame shows.
func ownedLocks(waits []sa.Wait) map[int64][]string {
	owned, seen := map[int64][]string{}, map[sa.Address]bool{}
	for _, wait := range waits {
		if wait.State != runtime.Entering && wait.State != runtime.Reentering && wait.Owner != nil && !seen[wait.Address] {
			seen[wait.Address] = true
			owned[wait.Owner.ID] = append(owned[wait.Owner.ID],
				fmt.Sprintf("owns <%v> (a %s)", wait.Address, report.Safe(wait.Class)))
		}
	}
	return owned
}

// A contended lock is one that some threads wait for.
type contended struct {
	ID, Name string
	Owner    *sa.Ref
	Waiters  []sa.Ref
}

// contendedLocks has the most wanted first.
func contendedLocks(waits []sa.Wait) (locks []*contended) {
	const mostListed = 200
	byID := map[string]*contended{}
	for _, wait := range waits {
		id := lockLink(wait.Address)[1:]
		if byID[id] == nil {
			byID[id] = &contended{
				ID: id, Name: fmt.Sprintf("%s %#x", lockName(wait.Lock), uint64(wait.Address)), Owner: wait.Owner,
			}
			locks = append(locks, byID[id])
		}
		byID[id].Waiters = append(byID[id].Waiters, wait.Waiter)
	}
	slices.SortStableFunc(locks, func(a, b *contended) int { return len(b.Waiters) - len(a.Waiters) })
	return locks[:min(len(locks), mostListed)]
}

// ownCode returns the innermost frame outside the JDK, which says most about a stack, or else the innermost.
func ownCode(g group) string {
	for _, frame := range g.Frames {
		if !strings.HasPrefix(frame.Class, "java.") && !strings.HasPrefix(frame.Class, "jdk.") &&
			!strings.HasPrefix(frame.Class, "sun.") {
			return frame.String()
		}
	}
	switch {
	case len(g.Frames) > 0:
		return g.Frames[0].String()
	case g.Gap != "":
		return "its stack was not read"
	}
	return "no Java frames"
}

// mergedStacks are for the flame graph.
func mergedStacks(groups []sa.StackGroup) (stacks []sa.ProfileStack) {
	for _, g := range groups {
		stack := sa.ProfileStack{Count: g.Count}
		for _, f := range g.Frames {
			frame := sa.ProfileFrame{Name: f.String(), Kind: sa.CFrame}
			if f.Function == nil {
				frame = sa.ProfileFrame{Name: f.Class + "." + f.Method, Kind: sa.JavaFrame}
			}
			stack.Frames = append(stack.Frames, frame)
		}
		if len(stack.Frames) > 0 {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}
