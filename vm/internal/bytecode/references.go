package bytecode

import cf "example.com/jvmsa/vm/internal/classfile"

// RefMaps say which slots of a method's frame hold references.
type RefMaps struct {
	frames [][]bool
	locals int
}

// A Frame is the shape of a frame before an instruction runs.
type Frame struct {
	Depth int // of the operand stack, in slots
	refs  []bool
}

// IsRef reports whether a slot holds a reference. Operands follow the locals.
func (f Frame) IsRef(slot int) bool { return slot < len(f.refs) && f.refs[slot] }

// References analyses a method that has code.
func References(pool *cf.Pool, m *cf.Method) *RefMaps {
	entry := make([]bool, m.Code.MaxLocals)
	slot := 0
	if !m.Flags.Has(cf.Static) {
		entry[0], slot = true, 1
	}
	for parameter := range cf.ParameterTypes(m.Descriptor) {
		entry[slot] = cf.IsReference(parameter)
		slot += cf.Slots(parameter)
	}
	return &RefMaps{flow(pool, &m.Code, entry, isReference{}), len(entry)}
}

// At returns the frame before the reachable instruction at bci.
func (r *RefMaps) At(bci int) Frame {
	return Frame{Depth: len(r.frames[bci]) - r.locals, refs: r.frames[bci]}
}

// A slot that holds a reference on only some paths is one that the method cannot read.
type isReference struct{}

func (isReference) produced(_ int, kind Kind, _ bool) bool { return kind == Reference }
func (isReference) stored(value bool) bool                 { return value }
func (isReference) caught(int) bool                        { return true }
func (isReference) merge(a, b bool) bool                   { return a && b }
