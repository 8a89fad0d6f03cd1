package rt

import (
	"example.com/jvmsa/vm/internal/layout"
	"example.com/jvmsa/vm/internal/obj"
)

// HotSpot's codes for the type and the origin of a flag.
const (
	boolFlag = 0
	intFlag  = 1
	intxFlag = 3
	sizeFlag = 6

	defaultOrigin     = 0
	commandLineOrigin = 1
	ergonomicOrigin   = 5
)

// exportSettings shows a debugger how the VM was started.
func (vm *VM) exportSettings() {
	options, shared := vm.Options, layout.Shared
	var flags []layout.Flag
	add := func(name string, flagType int32, value int64, origin int32) {
		flags = append(flags, layout.Flag{Name: layout.NewCString(name), Type: flagType, Value: layout.NewSlice([]int64{value}), Origin: origin})
	}
	originOf := func(given bool, otherwise int32) int32 {
		if given {
			return commandLineOrigin
		}
		return otherwise
	}
	addSwitch := func(name string, on, usual bool) {
		add(name, boolFlag, int64(obj.Bool(on)), originOf(on != usual, defaultOrigin))
	}
	addSwitch("UseCompressedOops", false, false)
	addSwitch("UseCompressedClassPointers", true, true)
	addSwitch("UseCompactObjectHeaders", false, false)
	addSwitch("UseObjectMonitorTable", false, false)
	addSwitch("UseTLAB", true, true)
	addSwitch("DisableExplicitGC", options.DisableExplicitGC, false)
	addSwitch("ExitOnOutOfMemoryError", options.ExitOnOutOfMemoryError, false)
	addSwitch("ShowCodeDetailsInExceptionMessages", options.ShowCodeDetails, true)
	add("ObjectAlignmentInBytes", intFlag, layout.WordSize, defaultOrigin)
	add("LockingMode", intFlag, 2, defaultOrigin)
	add("MaxHeapSize", sizeFlag, int64(vm.Heap.Max()), originOf(options.MaxHeap != 0, ergonomicOrigin))
	add("ThreadStackSize", intxFlag, int64(vm.Options.ThreadStackSize(0)>>10), originOf(options.StackSize != 0, defaultOrigin))
	flags = append(flags, layout.Flag{})
	shared.Flags, shared.FlagCount = layout.At[layout.Flag](layout.NewSlice(flags)), uint64(len(flags))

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
