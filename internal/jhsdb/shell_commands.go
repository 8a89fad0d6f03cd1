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
	{
		Name: "dumpclass", Args: "CLASS [DIRECTORY]", Summary: "Write a class file under its package's directory",
		Completes: command.ClassNames, Prepare: command.WithoutFlags(dumpClass),
	},
	{Name: "constant", Args: "[NAME]", Summary: "Show the VM's constants, or one", Prepare: command.WithoutFlags(constants)},
}

func dumpClass(ctx context.Context, call *command.Call) (command.Result, error) {
	// The class is found first, so that a mistyped name leaves no directories.
	name, err := className(ctx, call.JVM, strings.ReplaceAll(call.Args[0], "/", "."))
	if err != nil {
		return command.Result{}, err
	}
	// With the dot, not even a name from a hostile core makes an absolute path.
	dir := "."
	if len(call.Args) > 1 {
		dir = call.Args[1]
	}
	file := filepath.Join(dir, strings.ReplaceAll(name, ".", "/")+".class")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return command.Result{}, err
	}
	return delegate(ctx, call, "bytecode", "--force", "--output", file, "--", name)
}

// className returns the JVM's own spelling of a class that is given by a name or an address.
func className(ctx context.Context, jvm *sa.JVM, typed string) (string, error) {
	addr, err := debugger.ParseAddress(typed)
	if err != nil {
		if addr, err = jvm.AddressOf(ctx, typed); err != nil {
			return "", err
		}
	}
	list, err := jvm.Identify(ctx, addr)
	if err != nil {
		return "", err
	}
	if place := list.Places[0]; place.Type != "InstanceKlass" {
		return "", command.Usagef("%s is no class: it is %s", typed, place.Summary)
	}
	return list.Places[0].Name, nil
}

func constants(_ context.Context, call *command.Call) (command.Result, error) {
	list, err := call.JVM.Types("")
	if err != nil {
		return command.Result{}, err
	}
	maps.DeleteFunc(list.Constants, func(name string, _ int64) bool { return len(call.Args) > 0 && name != call.Args[0] })
	if len(list.Constants) == 0 {
		return command.Result{}, debugger.Errorf(debugger.NotFound, "this JVM exports no constant %q",
			strings.Join(call.Args, ""))
	}
	return command.Show(report.Types)(&sa.TypeList{Constants: list.Constants}, nil)
}
