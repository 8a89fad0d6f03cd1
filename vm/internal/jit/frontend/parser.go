package frontend

import (
	"slices"
	"unsafe"

	cf "example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/meta"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/profile"
)

// A frame has a method's values as the interpreter would: the locals, then the
// operands. A long or a double is in the second of its slots.
type frame struct {
	slots []*ir.Node
	locks []*ir.Node
}

// A parser runs through one method, at one place in the tree of inlined calls.
type parser struct {
	*builder
	frame
	method  *meta.Method
	shape   *shape
	profile profile.Method
	parent  *parser
	caller  *ir.State
	depth   int
	// level is depth without the frames that only relay a call.
	level int

	bci int
	// before is the number of slots at the start of the instruction. Popping leaves them in place.
	before int
	state  *ir.State // at the start of the instruction, once asked for

	// replaced is the method whose intrinsic is being built. That is this parser's own while it is entering.
	replaced *meta.Method
	entering bool

	arriving [][]edge // by block
	loops    map[*codeBlock]*loopHead
	returns  []edge
}

// dead is the panic that ends a path at a check that cannot pass.
type dead struct{}

const beforeLock = -1

func (b *builder) newParser(m *meta.Method, entry int) *parser {
	p, sites := &b.parsers.Take(1)[0], b.world.Profile(m)
	s := b.shapeFor(m, entry, handlersInUse(m, sites))
	*p = parser{builder: b, method: m, shape: s, profile: sites, arriving: b.arrivals.Take(len(s.blocks))}
	p.slots = b.graph.Values(s.slots)[:s.locals]
	return p
}

func (b *builder) parseRoot() {
	m := b.Method
	if problem := b.obstacle(m); problem != "" {
		refuse("%s", problem)
	}
	b.block = b.graph.NewBlock()
	b.block.Frequency = 1
	b.clobber()
	position := int64(0)
	parameter := func(kind ir.Kind) *ir.Node {
		n := b.append(b.graph.NewNode(ir.Param, kind))
		n.Aux, position = position, position+1
		return n
	}
	if b.EntryBCI >= 0 {
		b.parseFromLoop(parameter)
		return
	}
	var args []*ir.Node
	if !m.IsStatic() {
		args = append(args, parameter(ir.Reference))
		args[0].Type = declaredType(m.Class)
		args[0].Type.NonNull = true
	}
	for descriptor := range cf.ParameterTypes(m.Descriptor) {
		args = append(args, b.typed(parameter(kindOf(descriptor[0])), m.Class, descriptor))
	}
	b.newParser(m, 0).parse(args)
}

func (b *builder) parseFromLoop(parameter func(ir.Kind) *ir.Node) {
	p := b.newParser(b.Method, b.EntryBCI)
	if p.shape.tangled {
		refuse("a loop has two entries from here")
	}
	if b.Method.RefMaps().At(b.EntryBCI).Depth != 0 {
		refuse("the operand stack is not empty at the loop")
	}
	for local, kind := range p.shape.liveAt(b.EntryBCI) {
		if kind != 0 {
			p.slots[local], b.result.EntryLocals = parameter(kind), append(b.result.EntryLocals, local)
		}
	}
	if len(b.result.EntryLocals)+b.EntryLocks > layout.MaxArguments {
		refuse("too many live locals")
	}
	for range b.EntryLocks {
		p.locks = append(p.locks, parameter(ir.Reference))
	}
	p.parseBlocks()
}

// obstacle says why a method can be neither compiled nor inlined, or returns "".
func (b *builder) obstacle(m *meta.Method) string {
	const hugeMethod = 8000
	switch {
	case m.IsNative():
		return "native method"
	case m.IsAbstract():
		return "abstract method"
	case len(m.File.Code.Bytes) > hugeMethod || m.File.Code.MaxLocals > hugeMethod: // a shape has their product
		return "huge method"
	case b.shapeOf(m).tangled:
		return "a loop has two entries"
	}
	return ""
}

func (p *parser) parse(args []*ir.Node) {
	for i, arg := range args {
		p.slots[p.method.Slots[i]] = arg
	}
	if p.isSynchronized() {
		p.begin(beforeLock)
		if p.method.IsStatic() {
			p.lock(p.object(p.method.Class.Mirror()))
		} else {
			p.lock(args[0])
		}
	} else if intrinsics[p.method.Class.Name] != nil {
		p.alive(func() { p.replaceBody(args) })
	}
	p.parseBlocks()
}

func (p *parser) isSynchronized() bool {
	return p.method.Flags.Has(cf.Synchronized) && p.method.Name != cf.InitializerName
}

func (p *parser) parseBlocks() {
	if p.block != nil {
		p.goTo(p.shape.blocks[0].start)
	}
	for _, block := range p.shape.blocks {
		if edges := p.arriving[block.index]; len(edges) > 0 {
			p.frame = p.join(edges, p.shape.liveAt(block.start))
			p.alive(func() { p.parseBlock(block) })
		}
	}
}

// alive runs f until it finds that the path is dead.
func (p *parser) alive(f func()) {
	defer func() {
		if problem := recover(); problem != nil && problem != (dead{}) {
			panic(problem)
		}
	}()
	f()
}

func (p *parser) parseBlock(block *codeBlock) {
	const mostNodes = 40000
	if p.graph.Nodes > mostNodes {
		refuse("too many nodes")
	}
	if block.body != nil {
		p.beginLoop(block)
	}
	bci := block.start
	for ; bci <= block.last && p.block != nil; bci += cf.InstructionLength(p.shape.code, bci) {
		p.begin(bci)
		p.instruction(p.shape.code[bci])
	}
	if p.block != nil {
		p.goTo(bci)
	}
}

func (p *parser) begin(bci int) { p.bci, p.before, p.state = bci, len(p.slots), nil }

func (p *parser) location() meta.Location { return meta.Location{Method: p.method, BCI: p.bci} }

func (p *parser) push(n *ir.Node) {
	if n.Kind.Slots() == 2 {
		p.slots = append(p.slots, nil)
	}
	p.slots = append(p.slots, n)
}

func (p *parser) pop() *ir.Node {
	n := p.slots[len(p.slots)-1]
	p.slots = p.slots[:len(p.slots)-n.Kind.Slots()]
	return n
}

func (p *parser) popMany(count int) []*ir.Node {
	values := p.graph.Values(count + 1)[:count]
	for i := range slices.Backward(values) {
		values[i] = p.pop()
	}
	return values
}

func (p *parser) capture(slots int) *ir.State {
	values := append(append(p.graph.Values(slots+len(p.locks)), p.slots[:slots]...), p.locks...)
	if p.bci != beforeLock {
		for local, kind := range p.shape.liveAt(p.bci) {
			if kind == 0 {
				values[local] = nil
			}
		}
	}
	state := p.graph.NewState()
	*state = ir.State{
		Method: p.method, BCI: p.bci, Caller: p.caller, Values: values, Locals: p.shape.locals, Stack: slots - p.shape.locals,
	}
	return state
}

// restart returns the state in which the interpreter runs the instruction again.
func (p *parser) restart() *ir.State {
	if p.state == nil {
		p.state = p.capture(p.before)
	}
	return p.state
}

// effect appends a node that may hand the instruction to the runtime.
func (p *parser) effect(op ir.Op, kind ir.Kind, args ...*ir.Node) *ir.Node {
	n := p.graph.NewNode(op, kind, args...)
	n.State = p.restart()
	return p.append(n)
}

// exit ends the path with a request.
func (p *parser) exit(request code.Request, class *meta.Class, args ...*ir.Node) {
	n := p.effect(ir.Exit, ir.Void, args...)
	n.Request, n.Class, p.block = request, class, nil
	panic(dead{})
}

// guard leaves the instruction to the interpreter unless a condition holds.
func (p *parser) guard(c condition, request code.Request) *ir.Node {
	if holds, known := p.decide(c); known {
		if !holds {
			p.exit(request, nil)
		}
		return nil
	}
	n := p.testNode(ir.Guard, ir.Void, c)
	n.State, n.Request = p.restart(), request
	p.append(n)
	p.assume(c)
	return n
}

func (p *parser) nonNull(n *ir.Node) *ir.Node {
	c := condition{cond: ir.NotEqual, x: n, y: p.null()}
	if nodes := p.block.Nodes; len(nodes) > 0 {
		// A cast just before can refuse null too. The interpreter then repeats both.
		if last := nodes[len(nodes)-1]; last.Op == ir.Guard && last.Cond == ir.Castable && last.Args[0] == n {
			last.Cond = ir.InstanceOf
			p.assume(c)
		}
	}
	p.guard(c, code.Exceptional)
	return n
}

// requireInitialized reports whether the class is known to be. If not, cautious code
// checks as it runs, since a class's initialiser may do a long piece of work.
func (p *parser) requireInitialized(c *meta.Class) bool {
	if p.assumeInitialized(c) {
		return true
	}
	if !p.Cautious {
		p.exit(code.Uninitialized, c)
	}
	var k layout.InstanceKlass
	state := p.load(fieldPlace(p.klass(c), int32(unsafe.Offsetof(k.State)), 'B'))
	initializer := p.load(fieldPlace(p.klass(c), int32(unsafe.Offsetof(k.InitThread)), 'J'))
	ready := p.binary(ir.Or, p.test(comparison(ir.Equal, state, p.int(int32(layout.FullyInitialized)))),
		p.test(comparison(ir.Equal, initializer, p.thread())))
	p.guard(comparison(ir.NotEqual, ready, p.int(0)), code.Exceptional)
	return false
}

// object returns a constant. It is kept by the nearest loader on the inlining path that can be unloaded.
func (p *parser) object(r obj.Ref) *ir.Node {
	if r.Oop() == 0 {
		return p.null()
	}
	owner := p
	for owner.parent != nil && owner.method.Class.Loader.IsPrivileged() {
		owner = owner.parent
	}
	r = p.world.Keep(r, owner.method.Class.Loader)
	n := p.leaf(ir.Object, ir.Reference, int64(r))
	n.Type = ir.Type{Class: meta.TypeOf(r), Exact: true, NonNull: true}
	return n
}

// value makes a constant of any type, given as a descriptor letter.
func (p *parser) value(v obj.Value, kind byte) *ir.Node {
	if kind == 'L' {
		return p.object(v.Ref())
	}
	return p.constant(kindOf(kind), int64(v.Bits(kind)))
}

func kindOf(letter byte) ir.Kind {
	switch letter {
	case 'Z', 'B', 'C', 'S':
		return ir.Int
	case '[', ir.Root:
		return ir.Reference
	}
	return ir.Kind(letter)
}

// typed gives a new value the type that a class declares it with.
func (b *builder) typed(n *ir.Node, holder *meta.Class, descriptor string) *ir.Node {
	if n.Kind == ir.Reference && n.Type.Class == nil && !n.IsConstant() && descriptor != "Ljava/lang/Object;" {
		n.Type = declaredType(b.world.Visible(holder, cf.ClassNameOf(descriptor)))
	}
	return n
}
