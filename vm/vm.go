// Package vm is a Java virtual machine for the class library of JDK 25.
//
// Like HotSpot it takes over its process: it handles signals, a process can run
// only one, and the Java program's end is the process's.
package vm

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"example.com/jvmsa/vm/internal/attach"
	"example.com/jvmsa/vm/internal/config"
	"example.com/jvmsa/vm/internal/fatal"
	"example.com/jvmsa/vm/internal/instrument"
	"example.com/jvmsa/vm/internal/interp"
	"example.com/jvmsa/vm/internal/jit"
	"example.com/jvmsa/vm/internal/jni"
	"example.com/jvmsa/vm/internal/launcher"
	"example.com/jvmsa/vm/internal/natives"
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
	"example.com/jvmsa/vm/internal/thread"
)

// A VM is a virtual machine that is ready to run one command.
type VM struct {
	command *launcher.Command
	jdk     config.JDK
}

// Arguments returns what New takes, given a program's name and its arguments. Under the name of
// one of the JDK's tools, such as javac, they are those that run that tool.
func Arguments(commandLine []string) []string {
	return launcher.AsTool(commandLine[0], commandLine[1:], os.Getenv)
}

// New takes the arguments of the java launcher, and finds the class library. An
// error is a whole message for the user.
func New(args []string) (*VM, error) {
	command, err := launcher.Parse(args, os.Getenv)
	if err != nil {
		return nil, err
	}
	vm := &VM{command: command}
	if command.Action != launcher.ShowHelp {
		if vm.jdk, err = launcher.FindJDK(command.JavaHome, os.Getenv); err != nil {
			return nil, err
		}
	}
	return vm, nil
}

// Run runs the command, and exits the process with its status. It returns only
// when the VM cannot start.
func (vm *VM) Run() error {
	for _, notice := range vm.command.Notices {
		fmt.Fprintln(os.Stderr, notice)
	}
	switch vm.command.Action {
	case launcher.ShowHelp:
		fmt.Print(launcher.Usage)
		os.Exit(0)
	case launcher.ShowFullVersion:
		if vm.command.Version == launcher.Stdout {
			fmt.Println("openjdk", vm.jdk.FullVersion)
		} else {
			fmt.Fprintf(os.Stderr, "openjdk full version %q\n", vm.jdk.FullVersion)
		}
		os.Exit(0)
	case launcher.MakeHome:
		if err := launcher.MakeJavaHome(vm.command.Main, vm.jdk); err != nil {
			return err
		}
		os.Exit(0)
	}
	vm.command.Settle(config.ThisMachine())
	if vm.command.PrintCommandLineFlags {
		fmt.Println(vm.command.ChangedFlags())
	}
	if vm.command.PrintFlagsFinal {
		fmt.Print(vm.command.FlagTable())
	}
	err := vm.run()
	if errors.Is(err, rt.ErrBootLayer) {
		os.Exit(1) // the class library has said why
	}
	return fmt.Errorf("Error occurred during initialization of VM\n%w", err) //nolint:staticcheck // the launcher's wording
}

// postponeGoCollector spares it the many small rounds that loading the first classes would cost.
// Its first round comes at 4 MB times the percentage, and the usual pace returns after it.
func postponeGoCollector() {
	usual := debug.SetGCPercent(1200)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func (vm *VM) run() error {
	postponeGoCollector()
	debug.SetMaxThreads(math.MaxInt32) // each platform thread has one
	fatal.Install(&vm.command.Options)
	// As with java, the first thread does not run main, since its stack cannot have the size that -Xss asks for.
	main, err := thread.NewOSThread(vm.command.ThreadStackSize(0))
	if err != nil {
		return fmt.Errorf("cannot start the main thread: %w", err)
	}
	failed := make(chan error)
	main.Run(func() { failed <- vm.runMain() })
	return <-failed
}

func (vm *VM) runMain() error {
	defer fatal.OnPanic()
	t, err := vm.boot()
	if err != nil {
		return err
	}
	status := 0
	if thrown := t.Try(func() { launch(t, vm.command) }); thrown != 0 {
		t.Uncaught(thrown)
		status = 1
	}
	t.Destroy()
	t.Halt(status)
	return nil
}

func (vm *VM) boot() (*rt.Thread, error) {
	c, err := jni.Open(vm.jdk)
	if err != nil {
		return nil, err
	}
	if vm.command.Compiler.Replay {
		jit.PrepareReplay(&vm.command.Options)
	}
	machine, err := rt.New(&vm.command.Options, vm.jdk, rt.Engines{
		Interpreter: interp.Interpreter{}, Natives: natives.All(), C: c, Agents: instrument.Agents{},
	})
	if err != nil {
		return nil, err
	}
	jni.Serve(machine)
	tools := services{machine}
	machine.Connect(jit.New(machine), tools)
	attach.RemoveSocket()
	go tools.prepare()
	t, err := machine.Start()
	if err == nil {
		if thrown := t.Try(func() { err = tools.start(t) }); thrown != obj.Null {
			t.Describe(thrown)
			t.Halt(1)
		}
	}
	if err != nil {
		tools.Halting()
	}
	return t, err
}
