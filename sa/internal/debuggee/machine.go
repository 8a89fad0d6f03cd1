package debuggee

import (
	"cmp"
	"strings"

	"example.com/jvmsa/sa/internal/jdwp"
)

// This file has the commands about the JVM as a whole.

func (r *request) version() {
	// The protocol's version is the JDK's, which up to 8 was 1.x.
	major, minor := cmp.Or(r.Version.Feature, 8), 0
	if major <= 8 {
		major, minor = 1, major
	}
	r.out.Text("One moment of a JVM, served read-only by sa")
	r.out.Int(major)
	r.out.Int(minor)
	r.out.Text(cmp.Or(r.properties["java.version"], r.Version.Release))
	r.out.Text(r.Version.Name)
}

func (r *request) dispose() { r.fail(jdwp.ErrGoodbye) }

func (r *request) idSizes() {
	// Of fields, methods, objects, types and frames.
	for range 5 {
		r.out.Int(jdwp.IDSize)
	}
}

// abilities are in the order of CapabilitiesNew. A request for any event is accepted.
func (r *request) abilities() [32]bool {
	inMemory := !r.isDump()
	return [32]bool{
		true,     // canWatchFieldModification
		true,     // canWatchFieldAccess
		inMemory, // canGetBytecodes
		inMemory, // canGetSyntheticAttribute
		inMemory, // canGetOwnedMonitorInfo
		inMemory, // canGetCurrentContendedMonitor
		inMemory, // canGetMonitorInfo
		false,    // canRedefineClasses
		false,    // canAddMethod
		false,    // canUnrestrictedlyRedefineClasses
		false,    // canPopFrames
		true,     // canUseInstanceFilters
		inMemory, // canGetSourceDebugExtension
		true,     // canRequestVMDeathEvent
		true,     // canSetDefaultStratum
		true,     // canGetInstanceInfo
		true,     // canRequestMonitorEvents
		inMemory, // canGetMonitorFrameInfo
		true,     // canUseSourceNameFilters
		inMemory, // canGetConstantPool
		false,    // canForceEarlyReturn
	}
}

func (r *request) capabilities() {
	const original = 7
	abilities := r.abilities()
	for _, can := range abilities[:original] {
		r.out.Bool(can)
	}
}

func (r *request) capabilitiesNew() {
	for _, can := range r.abilities() {
		r.out.Bool(can)
	}
}

func (r *request) classPaths() {
	// A heap dump may be from Windows.
	separator := cmp.Or(r.properties["path.separator"], ":")
	r.out.Text(r.properties["user.dir"])
	for _, property := range []string{"java.class.path", "sun.boot.class.path"} {
		entries := strings.FieldsFunc(r.properties[property], func(c rune) bool { return string(c) == separator })
		jdwp.List(r.out, entries, r.out.Text)
	}
}

// setEventRequest gives out an ID, and forgets the request, since nothing will ever happen.
func (r *request) setEventRequest() {
	r.requests++
	r.out.Int(r.requests)
}
