// Package management has the native methods of java.lang.management and com.sun.management.
package management

import (
	"os"
	"strings"
	"time"

	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/vmlog"
)

type table = rt.NativeTable

// unknownAmount is how java.lang.management says that a figure is not available.
const unknownAmount = -1

// AddNatives adds the package's methods.
func AddNatives(all rt.NativeTable) {
	addRuntime(all)
	addThreads(all)
	addMemory(all)
	addCollectors(all)
	addFlags(all)
	addCommands(all)
}

// figure makes a native method that returns a number about the VM.
func figure(read func(*rt.VM) int64) rt.Native {
	return func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Long(read(t.VM)) }
}

func milliseconds(nanoseconds int64) int64 { return time.Duration(nanoseconds).Milliseconds() }

func addRuntime(all table) {
	all.Add("sun/management/VMManagementImpl", table{
		"getVersion0":               func(t *rt.Thread, _ rt.Args) obj.Value { return t.NewString("4.0").Value() },
		"initOptionalSupportFields": declareSupport,
		"getVmArguments0":           RuntimeArguments,
		"getProcessId":              figure(func(*rt.VM) int64 { return int64(os.Getpid()) }),
		"getStartupTime":            figure(func(vm *rt.VM) int64 { return vm.Started().UnixMilli() }),
		"getUptime0":                figure(func(vm *rt.VM) int64 { return vm.Uptime().Milliseconds() }),
		"getAvailableProcessors":    figure(func(vm *rt.VM) int64 { return int64(vm.Options.Processors()) }),
		"getTotalClassCount":        figure(func(vm *rt.VM) int64 { return vm.ClassCounts.Loaded.Load() }),
		"getUnloadedClassCount":     figure(func(vm *rt.VM) int64 { return vm.ClassCounts.Unloaded.Load() }),
		"getLoadedClassSize":        figure(func(vm *rt.VM) int64 { return vm.ClassCounts.LoadedBytes.Load() }),
		"getUnloadedClassSize":      figure(func(vm *rt.VM) int64 { return vm.ClassCounts.UnloadedBytes.Load() }),
		"getTotalCompileTime":       figure(func(vm *rt.VM) int64 { return vm.CompilerWork().Time.Milliseconds() }),
		"getSafepointCount":         figure(func(vm *rt.VM) int64 { return vm.Safepoints.Count.Load() }),
		"getTotalSafepointTime":     figure(func(vm *rt.VM) int64 { return milliseconds(vm.Safepoints.Total.Load()) }),
		"getSafepointSyncTime":      figure(func(vm *rt.VM) int64 { return milliseconds(vm.Safepoints.Reaching.Load()) }),
		"getVerboseClass": func(t *rt.Thread, _ rt.Args) obj.Value {
			return obj.Bool(t.VM.Log.OnStdout(vmlog.ClassLoad))
		},
		"getVerboseGC": func(t *rt.Thread, _ rt.Args) obj.Value { return obj.Bool(t.VM.Log.OnStdout(vmlog.GC)) },
	})
	all.Add("sun/management/ClassLoadingImpl", table{"setVerboseClass": settingVerbose(0, "class+load", "class+unload")})
}

// settingVerbose makes a native method whose argument switches topics on standard output.
func settingVerbose(argument int, selections ...string) rt.Native {
	return func(t *rt.Thread, a rt.Args) obj.Value {
		for _, selection := range selections {
			if !a.Bool(argument) {
				selection += "=off"
			}
			_ = t.VM.Log.Configure(selection) // it is valid, and opens no file
		}
		return obj.Void
	}
}

func declareSupport(t *rt.Thread, _ rt.Args) obj.Value {
	for _, f := range t.BootClass("sun/management/VMManagementImpl").Fields {
		if f.IsStatic() && strings.HasSuffix(f.Name, "Support") {
			f.Set(obj.Null, obj.Bool(true))
		}
	}
	return obj.Void
}

// RuntimeArguments is the native method that returns the VM's options.
func RuntimeArguments(t *rt.Thread, _ rt.Args) obj.Value {
	return rt.NewArrayOf(t, "java/lang/String", t.VM.Options.InputArguments, t.NewText).Value()
}
