package config

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/vm/internal/units"
)

// A Flag is a -XX: option that this VM has.
type Flag struct {
	Name string
	// Value points to a bool, an int, an int64 (a size), a float64 or a string.
	Value  any
	Access Access
	Origin Origin
}

// An Access says when a flag can be set.
type Access uint8

// The kinds of access.
const (
	AtStart Access = iota
	// Manageable flags can be set through jcmd and JMX too.
	Manageable
	// Cumulative flags collect their texts, a line for each.
	Cumulative
	// Fixed flags state a fact for tools and libraries that ask.
	Fixed
)

// An Origin is where a flag's value came from. The numbers are HotSpot's.
type Origin int32

// The origins.
const (
	Default     Origin = 0
	CommandLine Origin = 1
	Management  Origin = 4
	Ergonomic   Origin = 5
	Attach      Origin = 6
)

// SetDefaults prepares options where they are. They must not be copied afterwards.
func (o *Options) SetDefaults() {
	o.MaxRAMPercentage, o.MinRAMPercentage, o.InitialRAMPercentage = 25, 50, 1.5625
	o.UseContainerSupport, o.ActiveProcessorCount, o.StackKilobytes = true, -1, 1024
	o.ShowCodeDetails, o.StackTraceInThrowable, o.MaxJavaStackTraceDepth = true, true, 1024
	o.VerifyRemote, o.UsePerfData, o.DynamicAgents, o.CreateCore, o.PrintWarnings = true, true, true, true, true
	o.NarrowReferences, o.UseCompiler, o.Compiler.Background = true, true, true
	o.Compiler.UseAES, o.Compiler.UseSHA, o.Compiler.UseAVX = true, true, 2
	for access, flags := range map[Access]map[string]any{
		AtStart: {
			"MaxHeapSize": &o.MaxHeap, "InitialHeapSize": &o.InitialHeap, "MaxNewSize": &o.YoungSize,
			"ThreadStackSize": &o.StackKilobytes, "MaxMetaspaceSize": &o.MaxMetaspace,
			"MaxDirectMemorySize": &o.MaxDirectMemory,
			"MaxRAM":              &o.MaxRAM, "MaxRAMPercentage": &o.MaxRAMPercentage, "MinRAMPercentage": &o.MinRAMPercentage,
			"InitialRAMPercentage": &o.InitialRAMPercentage, "UseContainerSupport": &o.UseContainerSupport,
			"ActiveProcessorCount": &o.ActiveProcessorCount, "DisableExplicitGC": &o.DisableExplicitGC,
			"UseCompressedOops": &o.NarrowReferences, "ParallelGCThreads": &o.CollectorThreads,

			"ExitOnOutOfMemoryError": &o.ExitOnOutOfMemoryError, "CrashOnOutOfMemoryError": &o.CrashOnOutOfMemoryError,
			"ErrorFile": &o.ErrorFile, "ErrorFileToStdout": &o.ErrorFileToStdout, "ErrorFileToStderr": &o.ErrorFileToStderr,
			"CreateCoredumpOnCrash": &o.CreateCore,

			"MaxJavaStackTraceDepth": &o.MaxJavaStackTraceDepth, "StackTraceInThrowable": &o.StackTraceInThrowable,
			"BytecodeVerificationRemote": &o.VerifyRemote, "BytecodeVerificationLocal": &o.VerifyBoot,
			"ReduceSignalUsage": &o.ReduceSignals, "DisableAttachMechanism": &o.DisableAttach,
			"StartAttachListener": &o.StartAttachListener, "EnableDynamicAgentLoading": &o.DynamicAgents,
			"UsePerfData": &o.UsePerfData, "PerfDisableSharedMem": &o.PrivatePerfData, "ManagementServer": &o.ManagementServer,
			"PrintFlagsFinal": &o.PrintFlagsFinal, "PrintCommandLineFlags": &o.PrintCommandLineFlags,
			"PrintWarnings": &o.PrintWarnings, "PrintGC": &o.PrintGC, "PrintGCDetails": &o.PrintGCDetails,

			"UseCompiler": &o.UseCompiler, "BackgroundCompilation": &o.Compiler.Background,
			"PrintCompilation": &o.Compiler.PrintCompilation, "PrintInlining": &o.Compiler.PrintInlining,
			"PrintAssembly": &o.Compiler.PrintAssembly, "VerifyGraph": &o.Compiler.VerifyGraph,
			"UseAES": &o.Compiler.UseAES, "UseSHA": &o.Compiler.UseSHA, "UseAVX": &o.Compiler.UseAVX,
			"DumpPerfMapAtExit": &o.Compiler.DumpPerfMap, "CICrashAt": &o.Compiler.CrashAt,
			"AOTCache": &o.Compiler.TrainingInput, "AOTCacheOutput": &o.Compiler.TrainingOutput,
			"ReplayCompiles": &o.Compiler.Replay, "ReplayDataFile": &o.Compiler.ReplayFile,
			"DeoptimizeALotInterval": &o.Compiler.DeoptimizeALotInterval, "ScavengeALotInterval": &o.ScavengeALotInterval,
		},
		Manageable: {
			"HeapDumpOnOutOfMemoryError": &o.HeapDumpOnOutOfMemoryError, "HeapDumpPath": &o.HeapDumpPath,
			"HeapDumpGzipLevel": &o.HeapDumpGzipLevel, "ShowCodeDetailsInExceptionMessages": &o.ShowCodeDetails,
			"PrintConcurrentLocks": &o.PrintConcurrentLocks, "PrintClassHistogram": &o.PrintClassHistogram,
		},
		Cumulative: {"OnOutOfMemoryError": &o.OnOutOfMemoryError, "OnError": &o.OnError},
		Fixed: {
			"UseCompressedClassPointers": new(true), "UseCompactObjectHeaders": new(false),
			"UseObjectMonitorTable": new(false), "UseTLAB": new(true), "ObjectAlignmentInBytes": new(8), "LockingMode": new(2),
			"UseSerialGC": new(false), "UseParallelGC": new(false), "UseG1GC": new(false), "UseZGC": new(false),
			"UseShenandoahGC": new(false),
		},
	} {
		for name, value := range flags {
			o.Flags = append(o.Flags, &Flag{Name: name, Value: value, Access: access})
		}
	}
	slices.SortFunc(o.Flags, func(a, b *Flag) int { return strings.Compare(a.Name, b.Name) })
}

// Flag returns the flag of a name, or nil.
func (o *Options) Flag(name string) *Flag {
	if i := slices.IndexFunc(o.Flags, func(f *Flag) bool { return f.Name == name }); i >= 0 {
		return o.Flags[i]
	}
	return nil
}

// Given reports whether the user has set a flag.
func (o *Options) Given(name string) bool {
	origin := o.Flag(name).Origin
	return origin != Default && origin != Ergonomic
}

// IsSwitch reports whether the flag is set by + and -.
func (f *Flag) IsSwitch() bool {
	_, is := f.Value.(*bool)
	return is
}

// Set reports whether a text is a value of the flag, and if so makes it the flag's.
func (f *Flag) Set(text string, origin Origin) (valid bool) {
	switch value := f.Value.(type) {
	case *bool:
		on, err := strconv.ParseBool(text)
		valid = store(value, on, err == nil)
	case *int:
		digits, negative := strings.CutPrefix(text, "-")
		n, ok := units.ParseSize(digits)
		if negative {
			n, ok = -n, ok && f.Name == "ActiveProcessorCount"
		}
		valid = store(value, int(n), ok && n <= math.MaxInt32 && (f.Name != "HeapDumpGzipLevel" || n <= 9))
	case *int64:
		n, ok := units.ParseSize(text)
		if text == strconv.FormatUint(math.MaxUint64, 10) { // HotSpot's way to say that there is no limit
			n, ok = math.MaxInt64, true
		}
		valid = store(value, n, ok)
	case *float64:
		percent, err := strconv.ParseFloat(text, 64)
		valid = store(value, percent, err == nil && percent >= 0 && percent <= 100)
	case *string:
		if f.Access == Cumulative && *value != "" {
			text = *value + "\n" + text
		}
		valid = store(value, text, true)
	}
	return store(&f.Origin, origin, valid)
}

func store[T any](place *T, value T, valid bool) bool {
	if valid {
		*place = value
	}
	return valid
}

// Text returns the value as HotSpot prints it.
func (f *Flag) Text() string {
	if fraction, is := f.Value.(*float64); is {
		return fmt.Sprintf("%f", *fraction)
	}
	return fmt.Sprint(reflect.ValueOf(f.Value).Elem())
}

// String returns the option that gives the flag its value.
func (f *Flag) String() string {
	switch on, is := f.Value.(*bool); {
	case !is:
		return "-XX:" + f.Name + "=" + f.Text()
	case *on:
		return "-XX:+" + f.Name
	}
	return "-XX:-" + f.Name
}

// A FlagType is the C++ type that HotSpot would give a flag, in its numbering.
type FlagType int32

// The types.
const (
	BoolFlag   FlagType = 0
	IntFlag    FlagType = 3
	SizeFlag   FlagType = 6
	DoubleFlag FlagType = 7
	TextFlag   FlagType = 8
)

func (t FlagType) String() string {
	return map[FlagType]string{
		BoolFlag: "bool", IntFlag: "intx", SizeFlag: "size_t", DoubleFlag: "double", TextFlag: "ccstr",
	}[t]
}

// Type returns the type of the flag's value.
func (f *Flag) Type() FlagType {
	switch f.Value.(type) {
	case *bool:
		return BoolFlag
	case *int:
		return IntFlag
	case *int64:
		return SizeFlag
	case *float64:
		return DoubleFlag
	}
	return TextFlag
}

// ChangedFlags returns the options that would set the flags which do not have their defaults.
func (o *Options) ChangedFlags() string {
	var line strings.Builder
	for _, f := range o.Flags {
		if f.Origin != Default {
			line.WriteString(f.String() + " ")
		}
	}
	return line.String()
}

// FlagTable has the layout of -XX:+PrintFlagsFinal.
func (o *Options) FlagTable() string {
	origins := map[Origin]string{
		Default: "default", CommandLine: "command line", Management: "management", Ergonomic: "ergonomic", Attach: "attach",
	}
	table := []byte("[Global flags]\n")
	for _, f := range o.Flags {
		kind := "{product}"
		if f.Access == Manageable {
			kind = "{manageable}"
		}
		table = fmt.Appendf(table, "%9s %-40s = %-30s %20s {%s}\n", f.Type(), f.Name, f.Text(), kind, origins[f.Origin])
	}
	return string(table)
}
