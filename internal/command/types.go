package command

import (
	"context"

	"example.com/jvmsa/internal/report"
)

var insideCommands = []Command{typesCommand}

var typesCommand = Command{
	Name: "types", Group: Inside, Args: "[NAME]", Completes: TypeNames,
	Summary:  "Show the VM's type database, or one type's fields",
	Examples: []string{"types TARGET", "types TARGET JavaThread"},
	Prepare: withoutFlags(func(_ context.Context, call *Call) (Result, error) {
		if len(call.Args) == 0 {
			return Show(report.TypeNames)(call.JVM.Types(""))
		}
		return Show(report.Types)(call.JVM.Types(call.Args[0]))
	}),
}
