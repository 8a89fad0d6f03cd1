package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/runtime"
)

// The measures of a graph, in pixels.
const (
	nodeWidth, nodeHeight = 164, 40
	columnGap, rowGap     = 36, 12
	// arch is the room above for the arrow that closes a cycle.
	arch, margin = 26, 2
)

// Beyond these, a picture says no more.
const (
	maxGraphs, maxNodes = 24, 120
	maxNamedWaiters     = 3
	maxLabel            = 19
)

// A node is a thread, a crowd of them, or a lock. Each points to at most one
// other, so a graph is a tree whose root may point back into it.
type node struct {
	Label, Detail, Title string
	// Link is where the page has its threads.
	Link          string
	Lock, InCycle bool
	X, Y          int

	next    *node
	behind  []*node
	threads int
}

// A graph is the threads that one thread, or one cycle, holds up.
type graph struct {
	Caption       string
	Deadlock      bool
	Width, Height int
	Nodes         []*node
	Arrows        []arrow
	// Cut is set if it has more nodes than are drawn.
	Cut bool

	threads int
}

type arrow struct {
	Path    string
	InCycle bool
}

// lockGraphs returns deadlocks first, and then the graphs with the most threads. It also counts those left out.
func lockGraphs(waits []sa.Wait) (graphs []*graph, more int) {
	for _, root := range roots(link(waits)) {
		graphs = append(graphs, draw(root))
	}
	slices.SortStableFunc(graphs, func(a, b *graph) int {
		switch {
		case a.Deadlock == b.Deadlock:
			return cmp.Compare(b.threads, a.threads)
		case a.Deadlock:
			return -1
		}
		return 1
	})
	shown := min(len(graphs), maxGraphs)
	return graphs[:shown], len(graphs) - shown
}

// link returns the nodes of the waiting threads.
func link(waits []sa.Wait) (waiters []*node) {
	type lockID struct {
		address sa.Address
		init    bool
	}
	threads, locks := map[int64]*node{}, map[lockID]*node{}
	thread := func(ref sa.Ref) *node {
		if threads[ref.ID] == nil {
			threads[ref.ID] = &node{
				Label: shorten(nameOf(ref)), Detail: fmt.Sprint("thread #", ref.ID),
				Title: clipped(nameOf(ref)), Link: threadLink(ref), threads: 1,
			}
		}
		return threads[ref.ID]
	}
	for _, wait := range waits {
		id := lockID{wait.Address, wait.State == runtime.AwaitingInit}
		if locks[id] == nil {
			owner := &node{Label: "a thread that ended", Title: "It ended without letting go", Link: lockLink(wait.Address)}
			if wait.Owner != nil {
				owner = thread(*wait.Owner)
			}
			locks[id] = lockNode(wait.Lock)
			locks[id].pointTo(owner)
		}
		waiter := thread(wait.Waiter)
		waiter.pointTo(locks[id])
		waiters = append(waiters, waiter)
	}
	return waiters
}

func lockNode(lock runtime.Lock) *node {
	return &node{
		Label: shorten(lockName(lock)), Detail: fmt.Sprintf("%#x", uint64(lock.Address)),
		Title: cmp.Or(lock.Mirrors, lock.Class),
		Link:  lockLink(lock.Address), Lock: true,
	}
}

func lockName(lock runtime.Lock) string {
	class := cmp.Or(lock.Mirrors, lock.Class)
	label := class[strings.LastIndex(class, ".")+1:]
	switch {
	case lock.State == runtime.AwaitingInit:
		label += ".<clinit>"
	case lock.Mirrors != "":
		label += ".class"
	case strings.HasSuffix(label, "Sync"):
		label, _, _ = strings.Cut(label, "$")
	}
	return label
}

func (n *node) pointTo(next *node) { n.next, next.behind = next, append(next.behind, n) }

// roots follows each waiter to a thread that waits for nothing, or into a cycle, which it marks.
func roots(waiters []*node) (found []*node) {
	walk := map[*node]int{}
	for i, n := range waiters {
		for ; walk[n] == 0 && n.next != nil; n = n.next {
			walk[n] = i + 1
		}
		switch walk[n] {
		case 0:
			walk[n], found = i+1, append(found, n)
		case i + 1:
			for ; !n.InCycle; n = n.next {
				n.InCycle = true
			}
			if n.Lock {
				n = n.next
			}
			found = append(found, n)
		}
	}
	return found
}

func draw(root *node) *graph {
	g := &graph{Deadlock: root.InCycle, threads: count(root, root)}
	g.Caption = caption(root, g.threads)
	rows := g.place(root, root, 0, 0)
	top, columns := margin, 0
	if g.Deadlock {
		top += arch
	}
	for _, n := range g.Nodes {
		columns = max(columns, n.X)
	}
	// The root goes on the right, so that the arrows read as a sentence does.
	for _, n := range g.Nodes {
		n.X, n.Y = margin+(columns-n.X)*(nodeWidth+columnGap), top+n.Y*(nodeHeight+rowGap)
	}
	g.Width, g.Height = root.X+nodeWidth+margin, top+rows*(nodeHeight+rowGap)-rowGap+margin
	for _, n := range g.Nodes[1:] {
		from, to := n.Y+nodeHeight/2, n.next.Y+nodeHeight/2
		bend := n.X + nodeWidth + columnGap/2
		g.Arrows = append(g.Arrows, arrow{
			fmt.Sprintf("M%d %dC%d %d %d %d %d %dh6", n.X+nodeWidth, from, bend+6, from, bend-12, to, n.next.X-8, to),
			n.InCycle,
		})
	}
	if g.Deadlock && slices.Contains(g.Nodes, root.next) {
		from, to := root.X+nodeWidth/2, root.next.X+nodeWidth/2
		g.Arrows = append(g.Arrows, arrow{fmt.Sprintf("M%d %dv-14q0 -10 -10 -10H%dq-10 0 -10 10v12", from, top, to+10), true})
	}
	return g
}

func caption(root *node, threads int) string {
	switch {
	case root.InCycle:
		return "A deadlock holds up " + plural(threads, "thread")
	case root.threads == 0:
		return "A lock whose owner has ended holds up " + plural(threads, "thread")
	}
	return `"` + root.Title + `" holds up ` + plural(threads-root.threads, "thread")
}

// count returns the threads at a node and behind it.
func count(n, root *node) int {
	total := n.threads
	for _, b := range n.behind {
		if b != root {
			total += count(b, root)
		}
	}
	return total
}

// place gives a node and those behind it a column and a row, and returns the next free row. A cycle takes the first.
func (g *graph) place(n, root *node, column, row int) int {
	n.X, n.Y, g.Nodes = column, row, append(g.Nodes, n)
	free := row
	for _, b := range condense(n, root) {
		if len(g.Nodes) == maxNodes {
			g.Cut = true
			break
		}
		free = g.place(b, root, column+1, free)
	}
	return max(free, row+1)
}

// condense orders the nodes behind one, and makes a crowd of the threads that hold up nobody.
func condense(n, root *node) []*node {
	var cycle, blockers, mere []*node
	for _, b := range n.behind {
		switch {
		case b == root:
		case b.InCycle:
			cycle = append(cycle, b)
		case len(b.behind) > 0:
			blockers = append(blockers, b)
		default:
			mere = append(mere, b)
		}
	}
	if len(mere) > maxNamedWaiters {
		mere = []*node{{
			Label: plural(len(mere), "thread"), Detail: shorten(mere[0].Title + ", …"),
			Title: mere[0].Title + " and others", Link: n.Link, next: n,
		}}
	}
	return slices.Concat(cycle, blockers, mere)
}

// shorten keeps both ends, since threads differ in their last digits.
func shorten(label string) string {
	runes := []rune(label)
	if len(runes) <= maxLabel {
		return label
	}
	return string(runes[:maxLabel/2]) + "…" + string(runes[len(runes)-maxLabel/2:])
}
