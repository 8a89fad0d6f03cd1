package rt

import (
	"errors"
	"fmt"
	"math"

	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// exportSettings shows a debugger how the VM was started.
func (vm *VM) exportSettings() {
	options, shared := vm.Options, layout.Shared
	vm.exportFlags()
	var arguments []layout.CString
	for _, argument := range options.InputArguments {
		arguments = append(arguments, layout.NewCString(argument))
	}
	shared.Arguments, shared.ArgumentCount = layout.NewSlice(arguments), int32(len(arguments))
	command, _ := options.Property("sun.java.command")
	shared.Command = layout.NewCString(command)
	shared.MajorVersion = 25
	shared.Release = layout.NewCString(vm.JDK.Version)
	shared.Description = layout.NewCString("jvmsa VM (" + vm.JDK.Version + ") for linux-amd64")
}

func (vm *VM) exportFlags() {
	var flags []layout.Flag
	for _, f := range vm.Options.Flags {
		var bits uint64
		switch value := f.Value.(type) {
		case *bool:
			bits = uint64(obj.Bool(*value))
		case *int:
			bits = uint64(*value)
		case *int64:
			bits = uint64(*value)
		case *float64:
			bits = math.Float64bits(*value)
		case *string:
			bits = uint64(layout.NewCString(*value))
		}
		flags = append(flags, layout.Flag{
			Name: layout.NewCString(f.Name), Type: int32(f.Type()),
			Value: layout.NewSlice([]uint64{bits}), Origin: int32(f.Origin),
		})
	}
	flags = append(flags, layout.Flag{})
	layout.Shared.Flags, layout.Shared.FlagCount = layout.At[layout.Flag](layout.NewSlice(flags)), uint64(len(flags))
}

// SetFlag changes a manageable flag. The error is in HotSpot's words.
func (t *Thread) SetFlag(name, value string, origin config.Origin) (err error) {
	f := t.VM.Options.Flag(name)
	if f == nil {
		return fmt.Errorf("flag %s does not exist", name)
	}
	if f.Access != config.Manageable {
		return errors.New("only 'writeable' flags can be set")
	}
	t.AtSafepoint("SetFlag", func() {
		if f.Set(value, origin) {
			t.VM.exportFlags()
		} else {
			err = fmt.Errorf("%s error: %q is not a value that it can have", name, value)
		}
	})
	return err
}
