// Package ir is the compiler's intermediate form: static single assignment, in
// basic blocks whose order is that of the final code.
//
// The graph has no edges for exceptions and none for what the profile never saw.
// A node that may fail, call or stop carries a State instead, from which the
// runtime can rebuild the interpreter's frames.
package ir

import (
	"example.com/jvmsa/vm/internal/bytecode"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/meta"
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

// An Op is what a node does.
type Op uint8

// The operations. Those up to Load have no effect but their value.
const (
	Const  Op = iota // Aux has the bits; a Reference is null
	Object           // Aux is the address of a handle
	Thread           // the running thread's address
	// Virtual is an object that was never made, and appears only in states. Its arguments are its Fields, and Aux is its identity.
	Virtual
	Param // Aux is the position
	Phi

	Add
	Sub
	Mul
	Div // of integers, by anything but 0
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	Neg
	Abs // of floating point
	Min // of integers
	Max
	MulHigh // unsigned if Aux is 1
	Sqrt
	Round // Aux is the rounding mode
	PopCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Convert     // to the node's kind, or if Memory is set to that smaller integer
	Reinterpret // the same bits
	Compare     // -1, 0 or 1; Aux if either is NaN
	Test        // 1 if Cond holds, else 0

	Load // from Args[0] + Args[1]<<Shift + Aux; there may be no index

	OrderedLoad
	Store           // the value follows the address
	CompareExchange // the expected and the new value follow; gives the old
	Exchange
	ExchangeAdd
	Fence   // for the processor too if Aux is 1
	Routine // calls the code.Routine in Aux

	Guard   // makes its Request unless Cond holds
	Runtime // makes its Request with any argument, and goes on
	New
	NewArray
	Lock
	Unlock
	Poll
	Call // of Method by Dispatch, or without a Method of the last argument

	Goto
	If
	Return
	Exit // makes its Request and does not come back
)

// A Cond is a test of one or two values.
type Cond uint8

// The conditions. The first six are in the order of the bytecodes, and each odd one is the opposite of the one before.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	Below // unsigned
	AboveEqual
	InstanceOf // of the node's Class; Aux is a class that is known to pass, or 0
	NotInstanceOf
	Castable // null, or InstanceOf
	NotCastable
	Storable // the second can be an element of the first
	NotStorable
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Holds evaluates one of the first six conditions, given the sign of a comparison.
func (c Cond) Holds(order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order >= 0, order > 0, order <= 0}[c]
}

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

// A Node is an instruction and its value.
type Node struct {
	ID       int32
	Op       Op
	Kind     Kind
	Cond     Cond
	Memory   byte // the descriptor letter of what is accessed
	Shift    uint8
	Request  code.Request
	Dispatch meta.Dispatch
	// Proven is set on an increment that cannot overflow, on the load of an array's length, on a test
	// of a type that need not look for null, and on a store of a reference that needs no card mark.
	Proven bool
	// Stable is how many dimensions of a constant array hold constants.
	Stable uint8
	// Alias has a bit for each class of memory that the node reads or, if it is no Load, may write.
	Alias uint32
	// Bound is what the index of a range check is known to be less than.
	Bound  *Node
	Aux    int64
	Args   []*Node
	State  *State
	Block  *Block
	Class  *meta.Class
	Method *meta.Method
	Type   Type
	Facts  []Fact
	Fields []Field

	replacement *Node
	live        int32 // the last pass that found it so
}

// AllMemory is the Alias of a node after which no earlier load holds.
const AllMemory = ^uint32(0)

// IsConstant reports whether the value can be made anywhere, and so is in no block.
func (n *Node) IsConstant() bool { return n.Op <= Thread }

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
	for _, pred := range preds {
		if b.Dominator == nil {
			b.Dominator = pred
		}
		for other := pred; b.Dominator != other; {
			if b.Dominator.Depth > other.Depth {
				b.Dominator = b.Dominator.Dominator
			} else {
				other = other.Dominator
			}
		}
		b.Depth = b.Dominator.Depth + 1
	}
	g.Blocks = append(g.Blocks, b)
	return b
}
