package frontend

import (
	"slices"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/compilation"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
)

// A builder is one compilation.
type builder struct {
	*Frontend
	compilation.Request
	world  compilation.World
	known  *meta.Known
	graph  *ir.Graph
	result Result

	// block is where nodes go. It is nil once control has left.
	block  *ir.Block
	memory memory
	// fresh is an object that has had no chance to grow old, so stores into it need no card mark.
	fresh *ir.Node

	lastVersion version
	lastMerge   merge
}

// memory has a version for each class of places that may overlap. Two loads from
// one address under one version give the same value.
type (
	memory  [fieldClasses + len(elementKinds)]version
	version int32
)

const (
	fieldClasses = 24
	elementKinds = "BCSIJFDL"
)

func (b *builder) newVersion() version {
	b.lastVersion++
	return b.lastVersion
}

// clobber forgets all that is known of memory.
func (b *builder) clobber() {
	unknown := b.newVersion()
	for i := range b.memory {
		b.memory[i] = unknown
	}
}

// A key identifies what a node computes.
type key struct {
	op            ir.Op
	kind          ir.Kind
	cond          ir.Cond
	memory        byte
	first, second int32
	version       version
	aux           int64
	class         *meta.Class
}

// A numbering is a hash table of what has been computed, with the newest first in each chain.
type numbering struct {
	heads   [1 << 10]int32 // counted from 1
	entries []numbered
}

type numbered struct {
	key
	value *ir.Node
	block *ir.Block
	older int32
}

func (t *numbering) reset() {
	clear(t.heads[:])
	t.entries = t.entries[:0]
}

func (t *numbering) head(k key) *int32 {
	hash := uint32(k.first)*0x9e3779b1 + uint32(k.second)*0x85ebca6b + uint32(k.aux)*0xc2b2ae35 +
		uint32(k.version)*0x27d4eb2f + uint32(k.op)<<22
	return &t.heads[hash>>22]
}

func keyOf(n *ir.Node, v version) key {
	k := key{n.Op, n.Kind, n.Cond, n.Memory, n.Args[0].ID, -1, v, n.Aux, n.Class}
	if len(n.Args) > 1 {
		k.second = n.Args[1].ID
	}
	return k
}

func (b *builder) lookUp(k key) *ir.Node {
	for i := *b.numbering.head(k); i != 0; i = b.numbering.entries[i-1].older {
		if entry := &b.numbering.entries[i-1]; entry.key == k && entry.block.Dominates(b.block) {
			return entry.value
		}
	}
	return nil
}

func (b *builder) remember(k key, value *ir.Node) {
	t := &b.numbering
	head := t.head(k)
	t.entries = append(t.entries, numbered{k, value, b.block, *head})
	*head = int32(len(t.entries))
}

// append adds a node to the current block.
func (b *builder) append(n *ir.Node) *ir.Node {
	b.graph.Append(b.block, n)
	if n.Op.Is(ir.MayCollect | ir.EndsBlock) {
		b.fresh = nil
	}
	if n.Op.Is(ir.Clobbers) {
		n.Alias = ir.AllMemory
	}
	return n
}

// unique is append, unless an equal node has run on every path to here.
func (b *builder) unique(n *ir.Node, v version) *ir.Node {
	k := keyOf(n, v)
	if existing := b.lookUp(k); existing != nil {
		return existing
	}
	b.remember(k, n)
	return b.append(n)
}

type constantKey struct {
	op   ir.Op
	kind ir.Kind
	bits int64
}

func (b *builder) leaf(op ir.Op, kind ir.Kind, bits int64) *ir.Node {
	k := constantKey{op, kind, bits}
	n := b.constants[k]
	if n == nil {
		n = b.graph.NewNode(op, kind)
		n.Aux, b.constants[k] = bits, n
	}
	return n
}

func (b *builder) constant(kind ir.Kind, bits int64) *ir.Node {
	switch kind {
	case ir.Int:
		bits = int64(int32(bits))
	case ir.Float:
		bits = int64(uint32(bits))
	}
	return b.leaf(ir.Const, kind, bits)
}

func (b *builder) int(n int32) *ir.Node { return b.constant(ir.Int, int64(n)) }
func (b *builder) null() *ir.Node       { return b.constant(ir.Reference, 0) }
func (b *builder) thread() *ir.Node     { return b.leaf(ir.Thread, ir.Long, 0) }

func (b *builder) boolean(value bool) *ir.Node { return b.int(obj.Bool(value).Int()) }

func (b *builder) klass(c *meta.Class) *ir.Node { return b.int(int32(c.Klass.Address())) }

func isNull(n *ir.Node) bool { return n.Op == ir.Const && n.Kind == ir.Reference }

// handleOf returns the object of an Object node.
func handleOf(n *ir.Node) obj.Ref { return obj.Ref(n.Aux) }

// typeOf adds to a value's own type what the checks on the way here have shown.
func (b *builder) typeOf(n *ir.Node) ir.Type {
	t := n.Type
	for _, fact := range n.Facts {
		sharper := fact.Class != nil && !t.Exact && (t.Class == nil || fact.Class.IsSubtypeOf(t.Class))
		if (sharper || fact.NonNull && !t.NonNull) && fact.Block.Dominates(b.block) {
			if t.NonNull = t.NonNull || fact.NonNull; sharper {
				t.Class, t.Exact = fact.Class, fact.Exact
			}
		}
	}
	return t
}

func (b *builder) learn(n *ir.Node, fact ir.Fact) {
	if n != nil && !n.IsConstant() {
		fact.Block = b.block
		n.Facts = b.facts.Append(n.Facts, fact)
	}
}

func (b *builder) knows(n *ir.Node, matches func(ir.Fact) bool) bool {
	return slices.ContainsFunc(n.Facts, func(fact ir.Fact) bool { return matches(fact) && fact.Block.Dominates(b.block) })
}

// declaredType returns what can be trusted of a declaration. The verifier does not check interfaces.
func declaredType(c *meta.Class) ir.Type {
	if c == nil || c.Element().IsInterface() {
		return ir.Type{}
	}
	return ir.Type{Class: c, Exact: isLeaf(c)}
}

func isLeaf(c *meta.Class) bool { return c.Element().Flags.Has(classfile.Final) }

func (b *builder) assumeInitialized(c *meta.Class) bool {
	if !b.world.Initialized(c) {
		return false
	}
	if !slices.Contains(b.result.Initialized, c) {
		b.result.Initialized = append(b.result.Initialized, c)
	}
	return true
}
