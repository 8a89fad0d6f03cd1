package runtime

import (
	"cmp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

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
