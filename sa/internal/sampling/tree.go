package sampling

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// A Frame is a line of a method, a C function, or a label.
type Frame struct {
	// Name is as in "java.util.HashMap.get". A label, such as a thread's name or what it waits for, is in square brackets.
	Name string `json:"name"`
	// Kind is "java", "c" or "label".
	Kind FrameKind `json:"kind"`
	File string    `json:"file,omitempty"`
	Line int       `json:"line,omitempty"`
}

// A FrameKind says what a frame of a profile stands for.
type FrameKind string

// The kinds of frame.
const (
	Java  FrameKind = "java"
	C     FrameKind = "c"
	Label FrameKind = "label"
)

func label(text string) Frame { return Frame{Name: "[" + text + "]", Kind: Label} }

// A Stack is one that was sampled.
type Stack struct {
	// Frames are innermost first.
	Frames []Frame `json:"frames"`
	Count  int     `json:"count"`
}

// A node is a stack: its innermost frame, and the stack that called that.
type node struct {
	site
	caller  *node
	callees map[site]*node
	count   int
	waits   *waits
}

// A site is a Frame whose name has not been put together, which would cost an allocation for each frame of each sample.
type site struct {
	class string
	Frame
}

func siteOf(f runtime.Frame) site {
	switch {
	case f.Function == nil:
		// The name of a hidden class ends in an address, and each of a lambda's is the same code.
		class, _, _ := strings.Cut(f.Class, "/")
		return site{class, Frame{Name: f.Method, Kind: Java, File: f.File, Line: f.Line}}
	case f.Symbol != "":
		return site{Frame: Frame{Name: f.Symbol, Kind: C, File: filepath.Base(f.Library)}}
	case f.Library != "":
		return site{Frame: Frame{Name: filepath.Base(f.Library), Kind: C}}
	}
	return site{Frame: Frame{Name: "unknown code", Kind: C}}
}

func (n *node) callee(s site) *node {
	found := n.callees[s]
	if found == nil {
		if n.callees == nil {
			n.callees = map[site]*node{}
		}
		found = &node{site: s, caller: n}
		n.callees[s] = found
	}
	return found
}

func (n *node) labelled(text string) *node { return n.callee(site{Frame: label(text)}) }

// descend takes frames that are innermost first.
func (n *node) descend(frames []runtime.Frame) *node {
	for _, f := range slices.Backward(frames) {
		n = n.callee(siteOf(f))
	}
	return n
}

func (n *node) frames() (frames []Frame) {
	for ; n.caller != nil; n = n.caller {
		if frames = append(frames, n.Frame); n.class != "" {
			frames[len(frames)-1].Name = n.class + "." + n.Name
		}
	}
	return frames
}

// each visits a node, and then those that it calls.
func (n *node) each(visit func(*node)) {
	for pending := []*node{n}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		visit(next)
		for _, callee := range next.callees {
			pending = append(pending, callee)
		}
	}
}

// stacks has the commonest first.
func (n *node) stacks() (stacks []Stack) {
	n.each(func(n *node) {
		if n.count > 0 {
			stacks = append(stacks, Stack{n.frames(), n.count})
		}
	})
	slices.SortFunc(stacks, func(a, b Stack) int {
		if a.Count != b.Count {
			return b.Count - a.Count
		}
		return slices.CompareFunc(a.Frames, b.Frames, func(a, b Frame) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), a.Line-b.Line)
		})
	})
	return stacks
}
