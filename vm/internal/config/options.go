package config

import (
	"cmp"

	"example.com/jvmsa/vm/internal/vmlog"
)

// Options configure a VM. A size of 0 leaves the choice to the VM.
type Options struct {
	JavaHome string // as given by --java-home; see FindJDK
	// Properties are in command line order, with no key twice.
	Properties []Property
	// InputArguments are the options as java.lang.management reports them.
	InputArguments []string

	// Flags are the -XX: options, by name. They point to the fields below.
	Flags []*Flag
	Log   []vmlog.Setting
	// Agents are the arguments of -javaagent: a jar, and perhaps "=" and its options.
	Agents []string

	BootClassPath []string            // searched after the module image
	Patches       map[string][]string // the --patch-module path of each module

	Assertions     Assertions
	EnablePreview  bool
	NoFinalization bool
	// VerifyRemote is for the classes outside the boot loader.
	VerifyRemote, VerifyBoot                                                       bool
	ReduceSignals                                                                  bool
	PrintWarnings, PrintFlagsFinal, PrintCommandLineFlags, PrintGC, PrintGCDetails bool

	UseCompiler bool
	Compiler    CompilerOptions

	MaxJavaStackTraceDepth int
	StackTraceInThrowable  bool
	// ShowCodeDetails makes a NullPointerException say what was null.
	ShowCodeDetails bool

	Resources
	Failures
	Tools
}

// Resources are what the VM may use. Settle fills in what the user has left open.
type Resources struct {
	MaxHeap, InitialHeap, YoungSize, MaxMetaspace, MaxDirectMemory, MaxRAM int64
	MaxRAMPercentage, MinRAMPercentage, InitialRAMPercentage               float64
	StackKilobytes                                                         int
	CollectorThreads                                                       int
	NarrowReferences                                                       bool
	UseContainerSupport                                                    bool
	ActiveProcessorCount                                                   int
	DisableExplicitGC                                                      bool
	// ScavengeALotInterval, if set, makes the VM collect after that many allocations.
	ScavengeALotInterval int
}

// Failures say what is done when the heap is full, and when the VM crashes.
type Failures struct {
	HeapDumpOnOutOfMemoryError                      bool
	HeapDumpPath                                    string
	HeapDumpGzipLevel                               int
	ExitOnOutOfMemoryError, CrashOnOutOfMemoryError bool
	// These are shell commands, with semicolons or line ends between them.
	OnOutOfMemoryError, OnError          string
	ErrorFile                            string
	ErrorFileToStdout, ErrorFileToStderr bool
	CreateCore                           bool
}

// Tools say what other processes may see and do.
type Tools struct {
	UsePerfData, PrivatePerfData       bool
	DisableAttach, StartAttachListener bool
	DynamicAgents                      bool
	ManagementServer                   bool
	// ShellPort is where the jshell that started the process listens, or 0.
	ShellPort int
	// These add to what SIGQUIT prints.
	PrintConcurrentLocks, PrintClassHistogram bool
}

// A Property is a system property.
type Property struct{ Key, Value string }

// Property returns the value that the command line gives a system property.
func (o *Options) Property(key string) (value string, ok bool) {
	for _, property := range o.Properties {
		if property.Key == key {
			return property.Value, true
		}
	}
	return "", false
}

func (o *Options) SetProperty(key, value string) {
	for i := range o.Properties {
		if o.Properties[i].Key == key {
			o.Properties[i].Value = value
			return
		}
	}
	o.Properties = append(o.Properties, Property{key, value})
}

// ThreadStackSize returns the stack of a thread that has asked for a size, or for none with 0.
func (o *Options) ThreadStackSize(requested int64) int {
	const usual, smallest, largest = 1 << 20, 128 << 10, 1 << 30
	return int(min(max(cmp.Or(max(requested, 0), int64(o.StackKilobytes)<<10, usual), smallest), largest))
}

// Mode is the property java.vm.info.
func (o *Options) Mode() string {
	if o.UseCompiler {
		return "mixed mode"
	}
	return "interpreted mode"
}

// ShellAgent is the main class of the process in which jshell runs snippets.
const ShellAgent = "jdk.jshell.execution.RemoteExecutionControl"
