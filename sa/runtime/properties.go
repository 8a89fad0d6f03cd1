package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/internal/oops"
)

// Properties returns the system properties. With an error, it returns those that could be read.
func (vm *VM) Properties() (map[string]string, error) {
	properties := map[string]string{}
	system, err := vm.model.WellKnown("System")
	if err != nil {
		return properties, err
	}
	table, err := system.Static("props").Object()
	if table.IsNull() {
		return properties, err
	}
	tableErr := table.Entries(func(e oops.Entry) bool {
		// A program can put any object in the table, though getProperty will not give it.
		if isNotString(e.Key) || isNotString(e.Value) {
			return true
		}
		key, keyErr := e.Key.Text()
		value, valueErr := e.Value.Text()
		if err = cmp.Or(err, keyErr, valueErr); keyErr == nil && valueErr == nil {
			properties[key] = value
		}
		return true
	})
	return properties, cmp.Or(err, tableErr)
}

// isNotString is false for a value that cannot be read, so that its error is not lost.
func isNotString(v oops.Value) bool {
	o, err := v.Object()
	return err == nil && !o.Is("java.lang.String")
}
