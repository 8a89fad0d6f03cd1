package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// A Variable is a local variable of a frame, or a thread's value of a ThreadLocal.
type Variable struct {
	Name string `json:"name"`
	// Value is a literal, a short view of an object, "<optimised out>" or "<unreadable>".
	Value string `json:"value"`
	// Unknown is set where the value is optimised out, may be so, or is unreadable.
	Unknown bool `json:"unknown,omitempty"`
	// Object is set for a reference that is not null.
	Object *Object `json:"object,omitempty"`
}

func variable(name string, value oops.Value, depth int) Variable {
	v := Variable{Name: name, Value: inspect.Brief(value, depth), Unknown: value.Err() != nil}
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
// With an error, some are unreadable. It reads the target, so it is for use during the stop that the frame is from.
func (f Frame) Variables() ([]Variable, error) {
	if f.recorded != nil {
		return f.recorded.variables(), nil
	}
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
			variables, err = append(variables, variable(d.name, value, 0)), cmp.Or(err, value.Err())
		} else if f.Kind != Native {
			variables = append(variables, Variable{Name: d.name, Value: "<optimised out>", Unknown: true})
		}
	}
	for slot := method.ParameterSlots; unnamed && slot < method.MaxLocals; slot++ {
		if value, kept := f.source.Local(slot, oops.Reference); kept {
			variables, err = append(variables, variable(fmt.Sprint("local", slot), value, 0)), cmp.Or(err, value.Err())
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
			names = append(names, declared{name, oops.Argument{Slot: v.Slot, Type: oops.TypeOf(descriptor)}})
			err = cmp.Or(err, nameErr, descriptorErr)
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
	if f.recorded != nil {
		return f.recorded.Held
	}
	if f.source == nil {
		return nil
	}
	var objects []Address
	for slot := range f.source.Method.Slots() {
		value, _ := f.source.Local(slot, oops.Reference)
		if o, _ := value.Object(); !o.IsNull() {
			objects = append(objects, o.Address)
		}
	}
	others, _ := f.source.References()
	return append(objects, others...)
}
