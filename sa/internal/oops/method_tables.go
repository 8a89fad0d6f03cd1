package oops

import (
	"example.com/jvmsa/sa/debugger"
)

// A Handler is a row of a method's exception table.
type Handler struct{ Start, End, Target, CatchType int }

// A LocalVariable is a row of a method's table of variables. The texts are indexes into the constant pool.
type LocalVariable struct{ Start, Length, Name, Descriptor, Generic, Slot int }

// A Parameter is a row of the MethodParameters attribute.
type Parameter struct{ Name, Flags int }

// MethodTables are the optional parts of a method, apart from its line numbers.
type MethodTables struct {
	Annotations, ParameterAnnotations, TypeAnnotations, DefaultValue []byte

	Generic    int
	Parameters []Parameter
	Throws     []int
	Handlers   []Handler
	Variables  []LocalVariable
}

// Tables reads the optional tables. They are stacked from the end of the
// method backwards, each with its length after it.
func (m *Method) Tables() (MethodTables, error) {
	var t MethodTables
	data, err := m.afterCode()
	take := func(size int) []byte {
		if err == nil && size > len(data) {
			err = corrupt("the tables of %v overrun it", m)
		}
		if err != nil {
			return make([]byte, size)
		}
		taken := data[len(data)-size:]
		data = data[:len(data)-size]
		return taken
	}
	annotations := func(flag string) (contents []byte) {
		if m.has(flag) {
			if array := Address(debugger.DecodeUint(take(debugger.WordSize))); err == nil {
				contents, err = m.Pool.u.metaArray(array, 1)
			}
		}
		return contents
	}
	rows := func(flag string, columns int, visit func(column func(int) int)) {
		if !m.has(flag) {
			return
		}
		for table := shorts(take(2 * columns * int(shorts(take(2))[0]))); len(table) > 0; table = table[columns:] {
			visit(func(i int) int { return int(table[i]) })
		}
	}
	t.Annotations, t.ParameterAnnotations = annotations("method_annotations"), annotations("parameter_annotations")
	t.TypeAnnotations, t.DefaultValue = annotations("type_annotations"), annotations("default_annotations")
	if m.has("generic_signature") {
		t.Generic = int(shorts(take(2))[0])
	}
	rows("method_parameters", 2, func(c func(int) int) { t.Parameters = append(t.Parameters, Parameter{c(0), c(1)}) })
	rows("checked_exceptions", 1, func(c func(int) int) { t.Throws = append(t.Throws, c(0)) })
	rows("exception_table", 4, func(c func(int) int) { t.Handlers = append(t.Handlers, Handler{c(0), c(1), c(2), c(3)}) })
	rows("localvariable_table", 6, func(c func(int) int) {
		t.Variables = append(t.Variables, LocalVariable{c(0), c(1), c(2), c(3), c(4), c(5)})
	})
	return t, err
}
