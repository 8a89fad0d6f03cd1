// Package ir is the compiler's intermediate form: static single assignment, in
// basic blocks whose order is that of the final code.
//
// The graph has no edges for what the profile never saw, be that a branch or an exception.
// A node that may fail, call or stop carries a State instead, from which the
// runtime can rebuild the interpreter's frames.
package ir

import (
	"slices"

	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/routine"
)

// A Kind is the type of a value. An address outside the heap is a Long.
type Kind = bytecode.Kind

// The kinds.
const (
	Void      = bytecode.Void
	Int       = bytecode.Int
	Long      = bytecode.Long
	Float     = bytecode.Float
	Double    = bytecode.Double
	Reference = bytecode.Reference
)

// A Type is what is known of a reference.
type Type struct {
	Class          *meta.Class // never an interface; nil if unknown
	Exact, NonNull bool
}

// A Fact holds of a value in a block and in all that it dominates.
type Fact struct {
	Block *Block
	Type
	Interface *meta.Class
	LessThan  *Node
}

// Proofs are what the parser has shown of a node.
type Proofs uint8

// The proofs.
const (
	NoOverflow  Proofs = 1 << iota // of an increment
	ArrayLength                    // is what a load gives
	NotNull                        // is the object of a type test
	NoCardMark                     // is needed after a store
	Catches                        // the code after a call, which looks at the thread's Caught
)

// Has reports whether a proof is among them.
func (p Proofs) Has(proof Proofs) bool { return p&proof != 0 }

// A Node is an instruction and its value.
type Node struct {
	ID       int32
	Op       Op
	Kind     Kind
	Cond     Cond
	Memory   byte // the descriptor letter of what is accessed, or Root
	Shift    uint8
	Request  code.Request
	Dispatch meta.Dispatch
	Proofs   Proofs
	// Stable is how many dimensions of a constant array hold constants.
	Stable uint8
	// Alias has a bit for each class of memory that the node reads or, if it is no Load, may write.
	Alias uint32
	// Bound is what the index of a range check is known to be less than.
	Bound *Node
	// Aux is a number whose meaning is in the table of operations.
	Aux     int64
	Args    []*Node
	State   *State
	Block   *Block
	Class   *meta.Class
	Method  *meta.Method
	Routine *routine.Routine
	Kernel  *Kernel
	Type    Type
	Facts   []Fact
	Fields  []Field

	replacement *Node
	live        int32 // the last pass that found it so
}

// Root is the Memory of a reference outside the heap. It is never narrow, and has no card.
const Root = 'R'

// AllMemory is the Alias of a node after which no earlier load holds.
const AllMemory = ^uint32(0)

// IsConstant reports whether the value can be made anywhere, and so is in no block.
func (n *Node) IsConstant() bool { return n.Op.Is(Constant) }

// A State is the interpreter's view of one method. A dead value is nil.
type State struct {
	Method *meta.Method
	BCI    int
	Caller *State
	// Values are the locals, then the operands, then the locked objects.
	Values        []*Node
	Locals, Stack int
	// Visit and Encoded are for whichever pass is running.
	Visit, Encoded int32
}

// A Block ends in its last node. An If goes to the first successor when its condition holds.
type Block struct {
	Index     int
	Phis      []*Node
	Nodes     []*Node
	Preds     []*Block
	Succs     [2]*Block
	Dominator *Block
	Depth     int // in the dominator tree
	// Frequency estimates how often the block runs for each entry to the method.
	Frequency float64
	// LoopState is the state at the start of a loop's header, whose first predecessor is the only one from outside.
	LoopState *State
}

// Last returns the node that ends the block.
func (b *Block) Last() *Node { return b.Nodes[len(b.Nodes)-1] }

// Successors returns those that there are.
func (b *Block) Successors() []*Block {
	if missing := slices.Index(b.Succs[:], nil); missing >= 0 {
		return b.Succs[:missing]
	}
	return b.Succs[:]
}

func (b *Block) eachNode(f func(*Node)) {
	for _, n := range b.Phis {
		f(n)
	}
	for _, n := range b.Nodes {
		f(n)
	}
}

// Dominates reports whether every path to other goes through b.
func (b *Block) Dominates(other *Block) bool {
	for other.Depth > b.Depth {
		other = other.Dominator
	}
	return other == b
}

// A Graph is a method and what was inlined into it.
type Graph struct {
	Blocks []*Block
	Nodes  int32 // how many IDs are taken
	// AtLoop is set if the code is entered from an interpreted frame.
	AtLoop bool
	// Cautious forbids checking anything earlier than the program does.
	Cautious bool
	// Vectors is set if the processor has the instructions for a Kernel.
	Vectors bool

	passes int32 // counted down, to leave the positive marks to the back end
	*Storage
}

// NewNode makes a node that is in no block yet.
func (g *Graph) NewNode(op Op, kind Kind, args ...*Node) *Node {
	n := &g.nodes.Take(1)[0]
	n.ID, n.Op, n.Kind, n.Args = g.Nodes, op, kind, append(g.Values(len(args)), args...)
	g.Nodes++
	return n
}

// Values returns an empty list with room for some values.
func (g *Graph) Values(room int) []*Node {
	return g.values.Take(room)[:0]
}

// Append adds a node to the end of a block.
func (g *Graph) Append(b *Block, n *Node) { n.Block, b.Nodes = b, g.values.Append(b.Nodes, n) }

// NewBlock appends a block that the given ones lead to.
func (g *Graph) NewBlock(preds ...*Block) *Block {
	const usualNodes = 6
	b := &g.blocks.Take(1)[0]
	b.Index, b.Preds, b.Nodes = len(g.Blocks), preds, g.Values(usualNodes)
	b.findDominator()
	g.Blocks = append(g.Blocks, b)
	return b
}
