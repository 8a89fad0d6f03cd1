package jhsdb

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// ShellCommands are those of clhsdb that take more than another name.
var ShellCommands = []command.Command{
	{Name: "dumpclass", Args: "CLASS [DIRECTORY]", Summary: "Write a class file under its package's directory", Completes: command.ClassNames, Prepare: command.WithoutFlags(dumpClass)},
	{Name: "constant", Args: "[NAME]", Summary: "Show the VM's constants, or one", Prepare: command.WithoutFlags(constants)},
}

func dumpClass(ctx context.Context, call *command.Call) (command.Result, error) {
	name := strings.ReplaceAll(call.Args[0], "/", ".")
	if addr, err := debugger.ParseAddress(name); err == nil {
		list, err := call.JVM.Identify(ctx, addr)
		if err != nil {
			return command.Result{}, err
		}
		if list.Places[0].Type != "InstanceKlass" {
			return command.Result{}, command.Usagef("%v is no class: it is %s", addr, list.Places[0].Summary)
		}
		name = list.Places[0].Name
	} else if _, err := call.JVM.AddressOf(ctx, name); err != nil {
		// A mistyped name must leave no directories.
		return command.Result{}, err
	}
	file := filepath.Join(append(call.Args[1:], strings.ReplaceAll(name, ".", "/")+".class")...)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return command.Result{}, err
	}
	return delegate(ctx, call, "bytecode", "--force", "--output", file, "--", name)
}

func constants(_ context.Context, call *command.Call) (command.Result, error) {
	list, err := call.JVM.Types("")
	if err != nil {
		return command.Result{}, err
	}
	maps.DeleteFunc(list.Constants, func(name string, _ int64) bool { return len(call.Args) > 0 && name != call.Args[0] })
	if len(list.Constants) == 0 {
		return command.Result{}, debugger.Errorf(debugger.NotFound, "this JVM exports no constant %q", strings.Join(call.Args, ""))
	}
	return command.Show(report.Types)(&sa.TypeList{Constants: list.Constants}, nil)
}
