// Package command defines each of sa's commands once. The command line, the
// shell, their completion and the reference all come from these definitions.
package command

import (
	"context"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// A Group is a heading in the help.
type Group string

// The groups, in the order that the help shows them.
const (
	Why      Group = "Why it hangs or died"
	OverTime Group = "Over time"
	About    Group = "What it is"
	Heap     Group = "The heap"
	Inside   Group = "Inside the VM"
	Keeping  Group = "Keeping and exploring"
	Session  Group = "In the shell"
)

var groups = []Group{Why, OverTime, About, Heap, Inside, Keeping}

// A TargetUse says what a command takes as its target.
type TargetUse int

// The uses of a target.
const (
	AnyTarget TargetUse = iota
	LiveTarget
	NoTarget
	// SeveralTargets are files that are looks at one JVM.
	SeveralTargets
)

// A Command is one thing that sa can do.
type Command struct {
	Name  string
	Group Group
	// Args is the usage of what follows the target. Brackets make one optional, and "..." repeats it.
	Args string
	// Summary is one line, and Details is the rest of the help.
	Summary, Details string
	// Examples are command lines without "sa", with TARGET for the target.
	Examples []string
	Target   TargetUse
	// TargetFlags declares flags that name the target, in place of the first argument.
	// What it returns gives their answer, which may be none.
	TargetFlags func(*pflag.FlagSet) func() (string, error)
	// Interactive marks a command that runs others, each of which is then kept within memory by itself.
	Interactive bool
	// Completes says what the arguments are, for the shell.
	Completes Completion
	// Prepare declares the command's flags, and returns what runs once they are parsed.
	Prepare func(*pflag.FlagSet) Run
}

// A Completion is a kind of name in the target.
type Completion int

// The names that can be completed.
const (
	NoNames Completion = iota
	TypeNames
	ClassNames
	ThreadNames
	// Paths are classes, and the fields that lead on from them.
	Paths
)

// Run does a command's work.
type Run func(context.Context, *Call) (Result, error)

// A Call is one use of a command.
type Call struct {
	JVM *sa.JVM
	// Target is as it was typed, and empty in the shell.
	Target string
	Args   []string
	// Options are those of the global flags.
	Options sa.Options
	JSON    bool
	*Console
}

// A Result is a value with the way to print it as text. The zero Result prints nothing.
type Result struct {
	value answer
	text  func(*report.Printer)
	// found makes the exit status say that the JVM has a problem.
	found bool
}

// An answer is any result of package sa.
type answer interface{ Missing() []string }

// Show pairs the outcome of a call with its printer.
func Show[T answer](text func(*report.Printer, T)) func(T, error) (Result, error) {
	return func(value T, err error) (Result, error) {
		return Result{value: value, text: func(p *report.Printer) { text(p, value) }}, err
	}
}

// WithoutFlags is Prepare for a command that has none.
func WithoutFlags(run Run) func(*pflag.FlagSet) Run { return func(*pflag.FlagSet) Run { return run } }

// All lists the commands as the help orders them.
func All() []Command {
	return []Command{
		diagnoseCommand, stackCommand, threadsCommand, deadlocksCommand, poolsCommand,
		memoryCommand, eventsCommand, exceptionsCommand,
		profileCommand, topCommand, requestsCommand, watchCommand,
		psCommand, infoCommand, flagsCommand, propsCommand, countersCommand,
		leaksCommand, heapCommand, histoCommand, retainedCommand, pathCommand, refsCommand, objectsCommand, inspectCommand,
		wasteCommand, handlesCommand, classesCommand, bytecodeCommand, heapdumpCommand, verifyCommand,
		whatisCommand, peekCommand, disasmCommand, typesCommand,
		replayCommand, reportCommand, snapshotCommand, debugCommand,
	}
}
