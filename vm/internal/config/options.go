package config

import "cmp"

// Options configure a VM. A size of 0 leaves the choice to the VM.
type Options struct {
	JavaHome string // as given by --java-home; see FindJDK
	// Properties are in command line order, with no key twice.
	Properties []Property
	// InputArguments are the options as java.lang.management reports them.
	InputArguments []string

	MaxHeap, InitialHeap, YoungSize, StackSize int64

	BootClassPath []string            // searched after the module image
	Patches       map[string][]string // the --patch-module path of each module

	Assertions       Assertions
	EnablePreview    bool
	NoFinalization   bool
	SkipVerification bool // for classes outside the boot loader
	VerifyBoot       bool
	VerboseClass     bool
	VerboseGC        bool
	ReduceSignals    bool

	InterpretOnly bool
	Compiler      CompilerOptions

	ActiveProcessorCount   int
	MaxJavaStackTraceDepth int
	DisableExplicitGC      bool
	ExitOnOutOfMemoryError bool
	// ShowCodeDetails makes a NullPointerException say what was null.
	ShowCodeDetails bool
	// ScavengeALotInterval, if set, makes the VM collect after that many allocations.
	ScavengeALotInterval int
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
	return int(min(max(cmp.Or(max(requested, 0), o.StackSize, usual), smallest), largest))
}
