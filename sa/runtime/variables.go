package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// A Variable is a local variable of a frame, or a thread's value of a ThreadLocal.
type Variable struct {
	Name string `json:"name"`
	// Value is a literal, a short view of an object, or "<optimised out>".
	Value string `json:"value"`
	// Object is set for a reference that is not null.
	Object *Object `json:"object,omitempty"`
}

func variable(name string, value oops.Value, depth int) Variable {
	v := Variable{Name: name, Value: inspect.Brief(value, depth)}
	if o, _ := value.Object(); !o.IsNull() { // Brief shows an error
		described := describeObject(o)
		v.Object = &described
	}
	return v
}

type declared struct {
	name string
	oops.Argument
}

// Variables returns those that are in scope. Where the class does not name
// them, they are the parameters and any other slot that holds an object.
// It reads the target, so it is for use during the stop that the frame is from.
func (f Frame) Variables() ([]Variable, error) {
	if f.source == nil {
		return nil, nil
	}
	method := f.source.Method
	names, err := namedVariables(method, f.BCI)
	unnamed := len(names) == 0
	if unnamed {
		names = parameters(method)
	}
	var variables []Variable
	for _, d := range names {
		if value, kept := f.source.Local(d.Slot, d.Type); kept {
			variables = append(variables, variable(d.name, value, 0))
		} else if f.Kind != Native {
			variables = append(variables, Variable{Name: d.name, Value: "<optimised out>"})
		}
	}
	for slot := method.ParameterSlots; unnamed && slot < method.MaxLocals; slot++ {
		if value, kept := f.source.Local(slot, oops.Reference); kept {
			variables = append(variables, variable(fmt.Sprint("local", slot), value, 0))
		}
	}
	return variables, err
}

func namedVariables(method *oops.Method, bci int) ([]declared, error) {
	tables, err := method.Tables()
	var names []declared
	for _, v := range tables.Variables {
		if v.Start <= bci && bci < v.Start+v.Length {
			name, nameErr := method.Pool.Text(v.Name)
			descriptor, descriptorErr := method.Pool.Text(v.Descriptor)
			names, err = append(names, declared{name, oops.Argument{Slot: v.Slot, Type: oops.TypeOf(descriptor)}}), cmp.Or(err, nameErr, descriptorErr)
		}
	}
	slices.SortFunc(names, func(a, b declared) int { return a.Slot - b.Slot })
	return names, err
}

func parameters(method *oops.Method) []declared {
	var names []declared
	arguments := method.Parameters()
	if !method.Access.Has(oops.AccStatic) {
		names, arguments = []declared{{"this", arguments[0]}}, arguments[1:]
	}
	for i, argument := range arguments {
		names = append(names, declared{fmt.Sprint("arg", i), argument})
	}
	return names
}

// Objects returns those that the frame refers to, as far as they can be read: first its variables', then any others.
func (f Frame) Objects() []Address {
	if f.source == nil {
		return nil
	}
	var objects []Address
	for slot := range max(f.source.Method.MaxLocals, f.source.Method.ParameterSlots) {
		value, _ := f.source.Local(slot, oops.Reference)
		if o, _ := value.Object(); !o.IsNull() {
			objects = append(objects, o.Address)
		}
	}
	others, _ := f.source.References()
	return append(objects, others...)
}

// ThreadLocals returns the values that are not null, by the name of the static field that holds each ThreadLocal.
func (t *JavaThread) ThreadLocals() ([]Variable, error) {
	var variables []Variable
	var err error
	for _, field := range []string{"threadLocals", "inheritableThreadLocals"} {
		err = cmp.Or(err, t.object.EachThreadLocal(field, func(key oops.Object, value oops.Value) {
			names, _ := types.Once(t.vm.db, t.vm.nameThreadLocals)
			if o, _ := value.Object(); !o.IsNull() || value.Err() != nil {
				variables = append(variables, variable(cmp.Or(names[key.Address], key.Identity()), value, 1))
			}
		}))
	}
	slices.SortFunc(variables, func(a, b Variable) int { return strings.Compare(a.Name, b.Name) })
	return variables, err
}

type threadLocalNames map[Address]string

// nameThreadLocals also looks one step past each static field, where logging libraries keep theirs.
// What cannot be read only leaves a ThreadLocal to go by its address.
func (vm *VM) nameThreadLocals(*types.Database) (threadLocalNames, error) {
	const threadLocal = "java.lang.ThreadLocal"
	names := threadLocalNames{}
	for field, held := range vm.model.StaticObjects {
		if held.Is(threadLocal) {
			names[held.Address] = field.String()
		}
		for inner, value := range held.InstanceFields {
			if o, _ := value.Object(); o.Is(threadLocal) && names[o.Address] == "" {
				names[o.Address] = field.String() + "." + inner.Name
			}
		}
	}
	return names, nil
}
