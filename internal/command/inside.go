package command

import (
	"context"
	"math"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

var whatisCommand = Command{
	Name: "whatis", Group: Inside, Args: "ADDRESS...",
	Summary: "Say what an address is",
	Details: "It may be in an object, a JNI handle, a compiled method, a stub, metadata, a thread's stack or a symbol.\n" +
		addressHelp,
	Examples: []string{"whatis CORE 0x00007f3a1c2d4e80", "whatis TARGET JVM_Yield+16"},
	Prepare: WithoutFlags(func(ctx context.Context, call *Call) (Result, error) {
		addresses := make([]sa.Address, len(call.Args))
		for i, arg := range call.Args {
			var err error
			if addresses[i], err = call.place(ctx, arg); err != nil {
				return Result{}, err
			}
		}
		return Show(report.Places)(call.JVM.Identify(ctx, addresses...))
	}),
}

var peekCommand = Command{
	Name: "peek", Group: Inside, Args: "ADDRESS [COUNT]",
	Summary:  "Show raw memory, and what each word points to",
	Details:  "COUNT is of words, 16 by default, or of bytes, 128 by default.\n" + addressHelp,
	Examples: []string{"peek CORE 0x00007f3a2b7fe6d0 32", "peek TARGET 0x00007f3a2b7fe6d0 --bytes"},
	Prepare: func(flags *pflag.FlagSet) Run {
		asBytes := flags.BoolP("bytes", "b", false, "show bytes and their characters")
		return func(ctx context.Context, call *Call) (Result, error) {
			usual := 16
			if *asBytes {
				usual *= debugger.WordSize
			}
			count, err := call.count(usual)
			if err != nil {
				return Result{}, err
			}
			addr, err := call.place(ctx, call.Args[0])
			switch {
			case err != nil:
				return Result{}, err
			case *asBytes:
				return Show(report.Bytes)(call.JVM.Bytes(ctx, addr, count))
			}
			return Show(report.Words)(call.JVM.Words(ctx, addr, count))
		}
	},
}

var disasmCommand = Command{
	Name: "disasm", Group: Inside, Args: "ADDRESS [COUNT]",
	Summary:  "Show machine code, with its Java lines and what it calls",
	Details:  "It shows COUNT instructions from ADDRESS, or else a few on each side. It needs no hsdis.\n" + addressHelp,
	Examples: []string{"disasm CORE 0x00007f3a1c2d4e80", "disasm TARGET java.lang.String.hashCode --whole"},
	Prepare: func(flags *pflag.FlagSet) Run {
		whole := flags.Bool("whole", false, "show all of the compiled method or stub")
		return func(ctx context.Context, call *Call) (Result, error) {
			var span sa.Span
			var err error
			if span.After, err = call.count(24); err != nil {
				return Result{}, err
			}
			if len(call.Args) == 1 {
				span.Before = 8
			}
			addr, err := call.place(ctx, call.Args[0])
			if err != nil {
				return Result{}, err
			}
			if *whole {
				span = sa.Span{Before: math.MaxInt, After: math.MaxInt}
			}
			return Show(report.Disassembly)(call.JVM.Disassemble(ctx, addr, span))
		}
	},
}

var typesCommand = Command{
	Name: "types", Group: Inside, Args: "[NAME] [ADDRESS]", Completes: TypeNames,
	Summary: "Show the VM's type database, one type's fields, or a structure's values",
	Details: addressHelp,
	Examples: []string{
		"types TARGET", "types TARGET JavaThread", "types CORE JavaThread 0x00007f3a2402b800",
		"types TARGET Universe --statics",
	},
	Prepare: func(flags *pflag.FlagSet) Run {
		statics := flags.Bool("statics", false, "show the values of the type's static fields")
		fields := flags.Bool("fields", false, "without a NAME, show every field and constant too")
		return func(ctx context.Context, call *Call) (Result, error) {
			switch {
			case *statics && len(call.Args) != 1:
				return Result{}, Usagef("--statics takes a NAME and no ADDRESS")
			case *statics:
				return Show(report.Structure)(call.JVM.Structure(ctx, call.Args[0], 0))
			case len(call.Args) == 0 && !*fields:
				return Show(report.TypeNames)(call.JVM.Types(""))
			case len(call.Args) < 2:
				return Show(report.Types)(call.JVM.Types(call.optional()))
			}
			addr, err := call.place(ctx, call.Args[1])
			if err == nil && addr == 0 {
				err = Usagef("there is no %s at address 0", call.Args[0])
			}
			if err != nil {
				return Result{}, err
			}
			return Show(report.Structure)(call.JVM.Structure(ctx, call.Args[0], addr))
		}
	},
}
