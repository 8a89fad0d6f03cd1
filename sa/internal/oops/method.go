package oops

import (
	"cmp"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// A Method is a Java method.
type Method struct {
	Address          Address
	Holder           *Klass
	Name, Descriptor string
	Access           AccessFlags
	// Code spans the bytecodes, as the VM has rewritten them.
	Code debugger.Range
	// Pool is the one that the code refers to. After a redefinition, the holder has a newer one.
	Pool *ConstantPool
	ConstMethod

	constAddress Address
	lines        func() ([]LineEntry, error)
}

type method struct {
	_      types.Struct `vm:"Method"`
	Const  Address      `vm:"_constMethod"`
	Access uint16       `vm:"_access_flags"`
}

// ConstMethod is the part of a method that comes from the class file.
type ConstMethod struct {
	_               types.Struct `vm:"ConstMethod"`
	Constants       Address      `vm:"_constants"`
	Words           int          `vm:"_constMethod_size"`
	Flags           uint32       `vm:"_flags._flags|_flags"`
	CodeSize        int          `vm:"_code_size"`
	NameIndex       int          `vm:"_name_index"`
	DescriptorIndex int          `vm:"_signature_index"`
	MaxStack        int          `vm:"_max_stack"`
	MaxLocals       int          `vm:"_max_locals"`
	ParameterSlots  int          `vm:"_size_of_parameters"`
	HeaderSize      int          `vm:"sizeof ConstMethod"`
	// Number tells it from the other methods of its class, in the traces that throwables keep.
	Number int `vm:"_method_idnum,optional"`
}

// Method reads the method at addr.
func (u *Universe) Method(addr Address) (*Method, error) {
	return u.methods.get(addr, func(addr Address) (*Method, error) {
		raw, err := types.Read[method](u.DB, addr)
		if err != nil {
			return nil, err
		}
		m := &Method{Address: addr, Access: AccessFlags(raw.Access), constAddress: raw.Const}
		if m.ConstMethod, err = types.Read[ConstMethod](u.DB, raw.Const); err != nil {
			return nil, err
		}
		if m.Pool, err = u.constantPool(m.Constants); err != nil {
			return nil, err
		}
		var holderErr, nameErr error
		m.Holder, holderErr = u.Klass(m.Pool.Holder)
		m.Name, nameErr = m.Pool.Text(m.NameIndex)
		m.Descriptor, err = m.Pool.Text(m.DescriptorIndex)
		if err := cmp.Or(holderErr, nameErr, err); err != nil {
			return nil, err
		}
		if m.Descriptor == "" || m.Descriptor[0] != '(' || m.HeaderSize+m.CodeSize > m.Words*debugger.WordSize {
			return nil, corrupt("%v is not a method", addr)
		}
		m.Code.Start = raw.Const.Plus(m.HeaderSize)
		m.Code.End = m.Code.Start.Plus(m.CodeSize)
		m.lines = sync.OnceValues(m.readLines)
		return m, nil
	})
}

func (m *Method) String() string { return m.Holder.Name + "." + m.Name }

// IsNative reports whether the method has no bytecode because it is written in C.
func (m *Method) IsNative() bool { return m.Access.Has(AccNative) }

// Bytecodes returns the method's code, with the VM's own opcodes and operands.
func (m *Method) Bytecodes() ([]byte, error) { return m.Pool.u.Memory.Bytes(m.Code.Start, m.CodeSize) }

// Universe returns the moment that the method was read at.
func (m *Method) Universe() *Universe { return m.Pool.u }

// AtBreakpoint returns the opcode that a debugger's breakpoint has replaced.
func (m *Method) AtBreakpoint(bci int) (byte, error) {
	const maxBreakpoints = 1 << 16
	db := m.Pool.u.DB
	holder, err := types.Read[struct {
		First Address `vm:"InstanceKlass::_breakpoints"`
	}](db, m.Holder.Address)
	point := breakpoint{Next: holder.First}
	for i := 0; i < maxBreakpoints && point.Next != 0 && err == nil; i++ {
		point, err = types.Read[breakpoint](db, point.Next)
		if point.BCI == bci && point.Name == m.NameIndex && point.Descriptor == m.DescriptorIndex {
			return point.Opcode, err
		}
	}
	return 0, cmp.Or(err, corrupt("%v has a breakpoint that its class does not list", m))
}

type breakpoint struct {
	_          types.Struct `vm:"BreakpointInfo"`
	Opcode     byte         `vm:"_orig_bytecode"`
	BCI        int          `vm:"_bci"`
	Name       int          `vm:"_name_index"`
	Descriptor int          `vm:"_signature_index"`
	Next       Address      `vm:"_next"`
}

// has tests one of the flags that say which optional tables follow the code.
func (m *Method) has(table string) bool {
	bit, ok := m.Pool.u.DB.Constant("ConstMethodFlags::_misc_has_" + table)
	if !ok {
		bit, _ = m.Pool.u.DB.Constant("ConstMethod::_has_" + table)
	}
	return int64(m.Flags)&bit != 0
}

// afterCode returns the bytes that hold the optional tables.
func (m *Method) afterCode() ([]byte, error) {
	return m.Pool.u.Memory.Bytes(m.Code.End, int(m.constAddress.Word(m.Words)-m.Code.End))
}

// A LineEntry says that the code of a line starts at a bytecode index.
type LineEntry struct{ BCI, Line int }

// Lines returns the line number table. The caller must not change it.
func (m *Method) Lines() ([]LineEntry, error) { return m.lines() }

// Line returns the source line of a bytecode index, or 0 if the class does not say.
func (m *Method) Line(bci int) (int, error) {
	table, err := m.lines()
	var best LineEntry
	for _, entry := range table {
		if entry.BCI == bci {
			return entry.Line, nil
		}
		if entry.BCI < bci && entry.BCI >= best.BCI {
			best = entry
		}
	}
	return best.Line, err
}

// readLines decodes steps of both numbers: five bits and three in one byte, or in full after an escape.
func (m *Method) readLines() ([]LineEntry, error) {
	if !m.has("linenumber_table") {
		return nil, nil
	}
	data, err := m.afterCode()
	if err != nil {
		return nil, err
	}
	const end, escape = 0, 0xff
	var table []LineEntry
	var entry LineEntry
	r := m.Pool.u.encoding.NewReader(data, 0)
	for step := r.Byte(); step != end; step = r.Byte() {
		if step == escape {
			entry.BCI += r.Int()
			entry.Line += r.Int()
		} else {
			entry.BCI += int(step >> 3)
			entry.Line += int(step & 7)
		}
		table = append(table, entry)
	}
	return table, r.Err()
}
