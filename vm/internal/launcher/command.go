// Package launcher turns the command line of the java launcher into settings.
package launcher

import "example.com/jvmsa/vm/internal/config"

// An Action is what a command line asks for.
type Action int

// The actions. Only ShowHelp needs no JDK.
const (
	RunMain         Action = iota
	DryRun                 // load the main class and stop
	ShowVersion            // see Command.Version
	ShowHelp               // print Usage on standard output
	ListModules            // LauncherHelper.listModules
	DescribeModule         // LauncherHelper.describeModule of Command.Main
	ReplayCompile          // repeat the compilation in Options.Compiler.ReplayFile
	MakeHome               // make the directory in Command.Main a JAVA_HOME
	ShowFullVersion        // one line, without starting the VM
	BootOnly               // start the VM, which validates the modules, and stop
)

// A Mode says what names the main class. The values are those of
// sun.launcher.LauncherHelper.checkAndLoadMain.
type Mode int32

// The launch modes.
const (
	ModeClass Mode = iota + 1
	ModeJar
	ModeModule
	ModeSource
)

// A Stream is where a banner goes.
type Stream int

// The streams.
const (
	Nowhere Stream = iota
	Stdout
	Stderr
)

// A Command is a parsed command line.
type Command struct {
	config.Options
	Action    Action
	Mode      Mode
	Main      string
	Arguments []string
	// Version is where to print the version before the action.
	Version Stream
	// ShowSettings is the whole -XshowSettings option, if there was one.
	ShowSettings string
	// Notices are lines for standard error.
	Notices []string
}
