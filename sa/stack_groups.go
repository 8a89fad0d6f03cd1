package sa

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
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
	// WaitsFor has only its kind and text, if the threads wait for different things.
	WaitsFor *WaitsFor `json:"waitsFor,omitempty"`
}

// InRequest reports whether the threads are in a library whose work [JVM.Requests] can read.
func (g StackGroup) InRequest() bool {
	frames := make([]runtime.Frame, len(g.Frames))
	for i, f := range g.Frames {
		frames[i] = f.Frame
	}
	return len(look.LibrariesAtWork(frames)) > 0
}

// GroupStacks returns the largest group first.
func GroupStacks(threads []ThreadStack) []StackGroup {
	groups := newGrouper()
	for i := range threads {
		groups.add(&threads[i])
	}
	return groups.largestFirst()
}

// A grouper takes threads one at a time, and keeps the frames of only the first of each group.
type grouper struct {
	groups []StackGroup
	index  map[string]int
	key    []byte
}

func newGrouper() *grouper { return &grouper{groups: []StackGroup{}, index: map[string]int{}} }

// add returns how many threads the group now has.
func (g *grouper) add(t *ThreadStack) int {
	frames := t.Frames
	if len(t.MountedFrames) > 0 {
		frames = slices.Concat(t.MountedFrames, t.Frames)
	}
	g.key = fmt.Appendln(g.key[:0], t.State, t.Unmoved, t.Gap)
	for i := range frames {
		g.key = appendLine(g.key, &frames[i])
	}
	i, known := g.index[string(g.key)]
	if !known {
		i = len(g.groups)
		g.index[string(g.key)] = i
		g.groups = append(g.groups, StackGroup{State: t.State, Frames: slices.Clone(frames), Unmoved: t.Unmoved, Gap: t.Gap})
		g.groups[i].WaitsFor = t.WaitsFor
	}
	g.groups[i].WaitsFor = sharedWait(g.groups[i].WaitsFor, t.WaitsFor)
	g.groups[i].add(Ref{t.ID, t.Name}, frames)
	return g.groups[i].Count
}

// appendLine adds what tells apart the frames that print differently. It spares a million threads the printing.
func appendLine(key []byte, f *Frame) []byte {
	if f.Function != nil {
		return append(append(key, f.Text...), 0)
	}
	for _, part := range [...]string{f.Class, f.Method, f.Module, f.File} {
		key = append(append(key, part...), 0)
	}
	if f.Kind == runtime.Native {
		return append(key, f.Kind...)
	}
	return binary.AppendVarint(key, int64(f.Line))
}

func (g *grouper) largestFirst() []StackGroup {
	slices.SortStableFunc(g.groups, func(a, b StackGroup) int { return b.Count - a.Count })
	return g.groups
}

func (g *StackGroup) add(thread Ref, frames []Frame) {
	g.Count, g.Threads = g.Count+1, append(g.Threads, thread)
	for i := range min(len(frames), len(g.Frames)) {
		isOwn := func(lock runtime.Lock) bool { return !slices.Contains(frames[i].Locks, lock) }
		if slices.ContainsFunc(g.Frames[i].Locks, isOwn) {
			g.Frames[i].Locks = slices.DeleteFunc(slices.Clone(g.Frames[i].Locks), isOwn)
		}
	}
}
