package jdwp

import "fmt"

// An Error is the code of a reply that has no answer.
type Error uint16

// The errors that a JVM which cannot change has a use for.
const (
	InvalidThread      Error = 10
	InvalidThreadGroup Error = 11
	InvalidObject      Error = 20
	InvalidClass       Error = 21
	InvalidMethod      Error = 23
	InvalidField       Error = 25
	InvalidFrame       Error = 30
	InvalidSlot        Error = 35
	InvalidModule      Error = 42
	NotImplemented     Error = 99
	AbsentInformation  Error = 101
	IllegalArgument    Error = 103
	OutOfMemory        Error = 110
	Internal           Error = 113
	InvalidTag         Error = 500
	InvalidIndex       Error = 503
	InvalidLength      Error = 504
	InvalidString      Error = 506
	InvalidClassLoader Error = 507
	InvalidArray       Error = 508
	NativeMethod       Error = 511
)

func (e Error) Error() string { return fmt.Sprint("JDWP error ", uint16(e)) }

// A CommandSet is the kind of thing that a command is about.
type CommandSet byte

// The command sets.
const (
	VirtualMachine       CommandSet = 1
	ReferenceType        CommandSet = 2
	ClassType            CommandSet = 3
	Method               CommandSet = 6
	ObjectReference      CommandSet = 9
	StringReference      CommandSet = 10
	ThreadReference      CommandSet = 11
	ThreadGroupReference CommandSet = 12
	ArrayReference       CommandSet = 13
	ClassLoaderReference CommandSet = 14
	EventRequest         CommandSet = 15
	StackFrame           CommandSet = 16
	ClassObjectReference CommandSet = 17
	ModuleReference      CommandSet = 18
	Event                CommandSet = 64
)

// A Command is a number within a set.
type Command struct {
	Set    CommandSet
	Number byte
}

// A Tag says what kind of value follows. That of a primitive type is its descriptor.
type Tag byte

// The tags of objects.
const (
	ObjectTag      Tag = 'L'
	ArrayTag       Tag = '['
	StringTag      Tag = 's'
	ThreadTag      Tag = 't'
	ThreadGroupTag Tag = 'g'
	ClassLoaderTag Tag = 'l'
	ClassObjectTag Tag = 'c'
)

// IDSize is that of every kind of ID, in bytes.
const IDSize = 8

// widths has each tag, with the size of its values.
var widths = map[Tag]int{
	'V': 0, 'Z': 1, 'B': 1, 'C': 2, 'S': 2, 'I': 4, 'F': 4, 'J': 8, 'D': 8,
	ObjectTag: IDSize, ArrayTag: IDSize, StringTag: IDSize, ThreadTag: IDSize,
	ThreadGroupTag: IDSize, ClassLoaderTag: IDSize, ClassObjectTag: IDSize,
}

// A TypeTag says what kind of type an ID is of.
type TypeTag byte

// The kinds of type.
const (
	ClassTypeTag     TypeTag = 1
	InterfaceTypeTag TypeTag = 2
	ArrayTypeTag     TypeTag = 3
)

// A ThreadStatus is what a thread was doing before it was suspended.
type ThreadStatus int

// The statuses of a thread.
const (
	NotStarted ThreadStatus = iota - 1
	Zombie
	Running
	Sleeping
	OnMonitor
	Waiting
)

// A ClassStatus has a bit for each stage that a class has passed.
type ClassStatus int

// The stages of a class.
const (
	Verified ClassStatus = 1 << iota
	Prepared
	Initialized
	Failed
)
