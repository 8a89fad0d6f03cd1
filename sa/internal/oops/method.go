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

// Slots counts the local variables of a frame. A native method has only its parameters.
func (m *Method) Slots() int { return max(m.MaxLocals, m.ParameterSlots) }

// Bytecodes returns the method's code, with the VM's own opcodes and operands.
func (m *Method) Bytecodes() ([]byte, error) { return m.Pool.u.Memory.Bytes(m.Code.Start, m.CodeSize) }

// Universe returns the moment that the method was read at.
func (m *Method) Universe() *Universe { return m.Pool.u }

// has tests one of the flags that say which optional tables follow the code. A VM without the flag has no such tables.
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
