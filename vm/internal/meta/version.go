package meta

import (
	"math"
	"slices"
	"sync"

	"example.com/jvmsa/vm/internal/classfile"
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/layout"
)

// A class that is redefined keeps its identity, its mirror and the layout of its instances. It gets a new
// Pool, and new Methods and Fields. The old methods stay whole, for the frames that are running them,
// and each leads to its successor, so that whatever still calls one gets the new code.

// history is what a redefined class has had.
type history struct {
	first    *Pool
	obsolete []*Method

	// Reflection hands out annotations as bytes, and may read their constants much later. So those of
	// every version are numbered in one pool: the first one, and after it the constants that it lacks.
	mu      sync.Mutex
	extras  []Constant
	numbers map[constantValue]classfile.Index
}

// A Constant is an entry of a pool.
type Constant struct {
	Pool  *Pool
	Index classfile.Index
}

type constantValue struct {
	tag  classfile.Tag
	text string
	bits int64
}

func (c Constant) value() constantValue {
	pool := &c.Pool.File.Pool
	v := constantValue{tag: pool.Tag(c.Index)}
	switch v.tag {
	case classfile.TagUTF8:
		v.text = pool.UTF8(c.Index)
	case classfile.TagInteger, classfile.TagFloat:
		v.bits = int64(pool.Int(c.Index))
	case classfile.TagLong, classfile.TagDouble:
		v.bits = pool.Long(c.Index)
	}
	return v
}

// Reflected returns the constant that reflection knows by a number. Its Pool is nil if there is none.
func (c *Class) Reflected(number int) Constant {
	first := c.ReflectedPool()
	if number > 0 && number < first.File.Pool.Len() {
		return Constant{first, classfile.Index(number)}
	}
	if h := c.history; h != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		if extra := number - first.File.Pool.Len(); extra >= 0 && extra < len(h.extras) {
			return h.extras[extra]
		}
	}
	return Constant{}
}

// ReflectedPool returns the pool that the class was defined with.
func (c *Class) ReflectedPool() *Pool {
	if c.history != nil {
		return c.history.first
	}
	return c.Pool
}

// ForReflection returns annotations of this version of a class with the numbers that Reflected takes.
func (p *Pool) ForReflection(attribute []byte, form classfile.AnnotationForm) []byte {
	h := p.Class.history
	if h == nil || p == h.first {
		return attribute
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return classfile.Renumber(attribute, form, func(i classfile.Index) classfile.Index {
		value, next := Constant{p, i}.value(), h.first.File.Pool.Len()+len(h.extras)
		if value == (Constant{h.first, i}).value() {
			return i
		}
		if h.numbers[value] == 0 && next <= math.MaxUint16 {
			h.numbers[value], h.extras = classfile.Index(next), append(h.extras, Constant{p, i})
		}
		return h.numbers[value]
	})
}

// Obsolete returns the methods that redefinitions have replaced.
func (c *Class) Obsolete() []*Method {
	if c.history == nil {
		return nil
	}
	return c.history.obsolete
}

// IsObsolete reports whether a redefinition has replaced the method.
func (m *Method) IsObsolete() bool { return m.Arena.Successor != 0 }

// Latest returns the method that a call of this one runs.
func (m *Method) Latest() *Method {
	if m.IsObsolete() {
		return MethodOf(m.Arena.Successor.Method())
	}
	return m
}

// Replace gives the class a new file, which declares the same members. It needs a safepoint.
func (c *Class) Replace(file *classfile.Class) {
	if c.history == nil {
		c.history = &history{first: c.Pool, numbers: map[constantValue]classfile.Index{}}
	}
	old, k := c.Methods, c.Klass.Instance()
	c.File, c.Pool, k.Constants = file, newPool(c, file), layout.NewConstantPool(c.Loader.Arena, file, k)
	c.checksum.Store(0)
	c.replaceFields()
	// Each method keeps its slot, which reflection and itables know it by.
	declared := make([]*classfile.Method, len(old))
	for i, m := range old {
		declared[i] = DeclarationIn(file, m)
	}
	c.declareMethods(declared)
	for i, m := range old {
		c.Methods[i].inherit(m)
	}
	c.history.obsolete = append(c.history.obsolete, old...)
	for _, m := range c.history.obsolete {
		m.Arena.Successor = layout.AddressOf(c.Methods[m.Slot].Arena)
		m.Arena.Entry, m.Arena.CompiledEntry = 0, code.Routines().Obsolete
	}
}

// DeclarationIn finds a method in another version of its class, or returns nil.
func DeclarationIn(file *classfile.Class, m *Method) *classfile.Method {
	same := func(other classfile.Method) bool { return other.Name == m.Name && other.Descriptor == m.Descriptor }
	if m.Slot < len(file.Methods) && same(file.Methods[m.Slot]) {
		return &file.Methods[m.Slot]
	}
	if i := slices.IndexFunc(file.Methods, same); i >= 0 {
		return &file.Methods[i]
	}
	return nil
}

func (m *Method) inherit(old *Method) {
	m.Arena.Index = old.Arena.Index
	m.Overridden.Store(old.Overridden.Load())
	if m.IsNative() && old.IsNative() {
		m.Body, m.Arena.CompiledEntry = old.Body, old.Arena.CompiledEntry
	}
}

func (c *Class) replaceFields() {
	c.Fields = slices.Clone(c.Fields)
	for i := range c.File.Fields {
		f := *c.Fields[i]
		f.File, f.Pool, c.Fields[i] = &c.File.Fields[i], c.Pool, &f
	}
	c.Klass.Instance().Fields = layout.NewArray(c.Loader.Arena, c.fieldStream())
}

// RefreshTables puts the latest methods into the dispatch tables, which spares calls the detour. It needs a safepoint.
func (c *Class) RefreshTables() {
	for i, m := range c.Vtable {
		c.Vtable[i] = m.Latest()
	}
	c.publishVtable()
	for _, super := range c.allInterfaces {
		for _, m := range super.Methods {
			if m.Arena.Index == NotVirtual {
				continue
			}
			if slot := ItableSlot(c.Klass, m.Arena); slot != nil {
				*slot = 0 // to be selected again
			}
		}
	}
}
