package sa

import (
	"cmp"
	"context"
	"time"

	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/runtime"
)

// Info says what a JVM is.
type Info struct {
	// Kind is "process", "core", "heap-dump", "thread-dump" or "crash-log". What a kind does not have is empty.
	Kind TargetKind `json:"kind"`
	PID  int        `json:"pid"`
	Live bool       `json:"live"`
	// Time is now, or when the core was written.
	Time time.Time `json:"time"`
	// Version is the JDK's, as in "25.0.2+10", and Feature its first number that counts.
	Version string `json:"version"`
	Feature int    `json:"feature"`
	Vendor  string `json:"vendor,omitempty"`
	// VM is the line that says who built the VM, and when.
	VM      string `json:"vm"`
	Library string `json:"library"`
	GC      string `json:"gc"`
	// Command is the main class or jar, with its arguments.
	Command string   `json:"command"`
	Options []string `json:"options"`
	// Started is unknown where the VM keeps no counters.
	Started time.Time `json:"started,omitzero"`
	Threads int       `json:"threads"`
	// Layout says, for a heap dump, what the sizes of objects rest on.
	Layout string `json:"layout,omitempty"`
	// Death is set for the core of a process that a signal ended, and for a JVM that is reporting a fatal error.
	Death *Death `json:"death,omitempty"`
	Partial
}

// Info reads the JVM's version, collector and arguments.
func (j *JVM) Info(ctx context.Context) (*Info, error) {
	if j.file != nil {
		info, err := fromFile(j, "a description of the JVM", func(s infoSource) (*Info, error) { return s.info(ctx) })
		if err == nil {
			info.Kind = j.Kind()
		}
		return info, err
	}
	info := &Info{
		Kind: j.Kind(), PID: j.target.PID(), Live: j.Live(), Time: j.target.Time(),
		Feature: j.version.Feature, VM: j.version.Build, Library: j.tables.Module().Mapping.File(),
	}
	variables := analysis.ReadVariables(j.target, j.tables)
	return whole(info, j.examine(ctx, &info.Partial, func(m *moment) error {
		properties, err := m.vm.Properties()
		m.gap("the system properties", err)
		info.Version, info.Vendor = cmp.Or(properties["java.runtime.version"], j.version.Release), properties["java.vendor"]
		info.GC = m.model.Heap.Name
		info.Options, info.Command, err = runtime.Arguments(m.db)
		m.gap("the arguments", err)
		threads, err := m.vm.JavaThreads()
		m.gap("some threads", err)
		subject := j.subject(m)
		subject.Variables = variables
		info.Threads, info.Death = len(threads), deathOf(subject.Death())
		info.Started = startTime(m.db)
		return nil
	}))
}

// A FlagList is the result of Flags.
type FlagList struct {
	Flags []runtime.Flag `json:"flags"`
	Partial
}

// Flags reads every -XX option, without stopping the target.
func (j *JVM) Flags(ctx context.Context) (_ *FlagList, err error) {
	if j.file != nil {
		return fromFile(j, "the JVM's flags", func(s flagSource) (*FlagList, error) { return s.flags(ctx) })
	}
	defer contain(&err)()
	flags, err := runtime.Flags(j.running(ctx))
	return whole(&FlagList{Flags: flags}, err)
}

// A PropertyList is the result of Properties.
type PropertyList struct {
	Properties map[string]string `json:"properties"`
	Partial
}

// Properties reads the system properties.
func (j *JVM) Properties(ctx context.Context) (*PropertyList, error) {
	if j.file != nil {
		return fromFile(j, "the system properties", func(s propertySource) (*PropertyList, error) { return s.properties(ctx) })
	}
	list := &PropertyList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) (err error) {
		if list.Properties, err = m.vm.Properties(); len(list.Properties) == 0 {
			return err
		}
		m.gap("some properties", err)
		return nil
	}))
}
