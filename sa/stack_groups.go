package sa

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// A StackGroup is the threads that are in one state at the same lines of the same methods.
type StackGroup struct {
	Count   int           `json:"count"`
	State   runtime.State `json:"state"`
	Threads []Ref         `json:"threads"`
	// Frames have only the locks that are the same object for all the threads.
	Frames  []Frame `json:"frames"`
	Unmoved bool    `json:"unmoved,omitempty"`
	Gap     string  `json:"gap,omitempty"`
}

// GroupStacks returns the largest group first.
func GroupStacks(threads []ThreadStack) []StackGroup {
	groups := []StackGroup{}
	index := map[string]int{}
	for _, t := range threads {
		frames := slices.Concat(t.MountedFrames, t.Frames)
		var key strings.Builder
		fmt.Fprintln(&key, t.State, t.Unmoved, t.Gap)
		for _, frame := range frames {
			key.WriteString(frame.String())
		}
		i, known := index[key.String()]
		if !known {
			i, index[key.String()] = len(groups), len(groups)
			groups = append(groups, StackGroup{State: t.State, Frames: frames, Unmoved: t.Unmoved, Gap: t.Gap})
		}
		groups[i].add(Ref{t.ID, t.Name}, frames)
	}
	slices.SortStableFunc(groups, func(a, b StackGroup) int { return b.Count - a.Count })
	return groups
}

func (g *StackGroup) add(thread Ref, frames []Frame) {
	g.Count, g.Threads = g.Count+1, append(g.Threads, thread)
	for i := range min(len(frames), len(g.Frames)) {
		g.Frames[i].Locks = slices.DeleteFunc(slices.Clone(g.Frames[i].Locks), func(lock runtime.Lock) bool {
			return !slices.Contains(frames[i].Locks, lock)
		})
	}
}

// follow makes a dump the last of several, and marks the threads that have one stack in them all.
func (d *ThreadDump) follow(earlier []*ThreadDump) {
	type identity struct {
		id  int64
		nid int
	}
	history := map[identity][]*ThreadStack{}
	for _, dump := range earlier {
		for i := range dump.Threads {
			key := identity{dump.Threads[i].ID, dump.Threads[i].NID}
			history[key] = append(history[key], &dump.Threads[i])
		}
		d.Gaps = append(d.Gaps, dump.Gaps...)
	}
	d.Earlier = earlier
	samePlace := func(a, b Frame) bool { return a.SamePlace(b.Frame) }
	for i := range d.Threads {
		t := &d.Threads[i]
		before := history[identity{t.ID, t.NID}]
		if len(before) == 0 || len(before) < len(earlier) {
			continue
		}
		t.CPUSinceFirst = t.CPU - before[0].CPU
		t.Unmoved = len(t.Frames) > 0 && !slices.ContainsFunc(before, func(b *ThreadStack) bool {
			return !slices.EqualFunc(b.Frames, t.Frames, samePlace) || !slices.EqualFunc(b.MountedFrames, t.MountedFrames, samePlace)
		})
	}
}
