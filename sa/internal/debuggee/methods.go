package debuggee

import (
	"cmp"
	"slices"

	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// A method has an ID as a field has. The ID 0 is for one that a redefinition has replaced.
type method struct {
	holder           *javaType
	id               jdwp.ID
	name, descriptor string
	access           oops.AccessFlags
	// code is nil in a heap dump, which has only the places where its threads are.
	code   *oops.Method
	places []recordedPlace
}

func (d *Debuggee) methodsOf(t *javaType) ([]*method, error) {
	if t.methods != nil || !t.hasClassFile() {
		return t.methods, nil
	}
	declared, err := bytecode.Methods(t.Klass)
	if err != nil {
		return nil, err
	}
	for _, m := range declared {
		t.addMethod(&method{name: m.Name, descriptor: m.Descriptor, access: m.Access & bytecode.MethodFlags, code: m})
	}
	return t.methods, nil
}

func (t *javaType) addMethod(m *method) {
	m.holder, m.id = t, t.memberID(len(t.methods))
	t.methods = append(t.methods, m)
}

// declared returns nil if the class has no such method of its own, or its methods cannot be read.
func (d *Debuggee) declared(t *javaType, name, descriptor string) *method {
	methods, _ := d.methodsOf(t)
	if i := slices.IndexFunc(methods, func(m *method) bool { return m.name == name && m.descriptor == descriptor }); i >= 0 {
		return methods[i]
	}
	return nil
}

// current returns the method that a frame's is, or is as good as after a redefinition, and otherwise nil.
func (d *Debuggee) current(running *oops.Method) *method {
	m := d.declared(d.typeOf(running.Holder), running.Name, running.Descriptor)
	if m == nil || m.code.Address == running.Address {
		return m
	}
	was, err1 := running.Lines()
	is, err2 := m.code.Lines()
	if cmp.Or(err1, err2) != nil || !slices.Equal(was, is) || running.CodeSize != m.code.CodeSize {
		return nil
	}
	return m
}

func (r *request) readMethod() *method {
	r.readType() // which may only inherit it
	holder, place := r.readMember()
	if holder == nil || place >= len(holder.methods) {
		r.fail(jdwp.InvalidMethod)
		return nil
	}
	return holder.methods[place]
}

func (form replyForm) methods(r *request, t *javaType) {
	methods, err := r.methodsOf(t)
	r.fail(err)
	jdwp.List(r.out, methods, func(m *method) {
		var tables oops.MethodTables
		if form == withGeneric && m.code != nil {
			tables, err = m.code.Tables()
			r.fail(err)
		}
		r.out.ID(m.id)
		r.out.Text(m.name)
		r.out.Text(m.descriptor)
		form.generic(r, t, tables.Generic)
		r.out.Int(memberModifiers(m.access))
	})
}

func (r *request) isObsolete() {
	r.readType()
	r.out.Bool(r.in.ID() == 0)
}

func (r *request) bytecodes(m *method) {
	if m.code == nil {
		r.fail(jdwp.NotImplemented)
		return
	}
	code, err := bytecode.Original(m.code)
	r.fail(err)
	r.out.Text(string(code))
}

func (r *request) lineTable(m *method) {
	if m.access.Has(oops.AccNative) {
		r.fail(jdwp.NativeMethod)
		return
	}
	size, lines := len(m.places), m.recordedLines()
	if m.code != nil {
		size = m.code.CodeSize
		lines, r.err = m.code.Lines()
	}
	r.out.Long(min(0, size-1))
	r.out.Long(size - 1)
	jdwp.List(r.out, lines, func(entry oops.LineEntry) {
		r.out.Long(entry.BCI)
		r.out.Int(entry.Line)
	})
}

// A variable is in scope for length bytes of code.
type variable struct {
	start, length, slot       int
	name, descriptor, generic string
}

func (m *method) variables() (parameterSlots int, variables []variable, err error) {
	if m.code == nil {
		return 0, m.recordedVariables(), nil
	}
	tables, err := m.code.Tables()
	text := func(index int) (text string) {
		if index != 0 && err == nil {
			text, err = m.code.Pool.Text(index)
		}
		return text
	}
	for _, v := range tables.Variables {
		variables = append(variables, variable{v.Start, v.Length, v.Slot, text(v.Name), text(v.Descriptor), text(v.Generic)})
	}
	// A method may have no variables in a class that names them all.
	if err == nil && len(variables) == 0 && !slices.ContainsFunc(m.holder.methods, (*method).namesVariables) {
		err = jdwp.AbsentInformation
	}
	return m.code.ParameterSlots, variables, err
}

func (m *method) namesVariables() bool {
	tables, _ := m.code.Tables() // then it names none
	return len(tables.Variables) > 0
}

func (form replyForm) variableTable(r *request, m *method) {
	if m.access.Has(oops.AccNative) {
		r.fail(jdwp.NativeMethod)
		return
	}
	parameterSlots, variables, err := m.variables()
	r.fail(err)
	r.out.Int(parameterSlots)
	jdwp.List(r.out, variables, func(v variable) {
		r.out.Long(v.start)
		r.out.Text(v.name)
		r.out.Text(v.descriptor)
		if form == withGeneric {
			r.out.Text(v.generic)
		}
		r.out.Int(v.length)
		r.out.Int(v.slot)
	})
}
