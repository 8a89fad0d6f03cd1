package command

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

var debugCommand = Command{
	Name: "debug", Group: Keeping,
	Summary: "Let an IDE or jdb attach, as if the JVM had stopped at a breakpoint",
	Details: `It is a read-only JDWP server on 127.0.0.1, until Ctrl-C. TARGET is a core, a snapshot or a heap dump.
Of a pid it takes a snapshot, and the JVM runs on. On Linux, other users cannot connect.`,
	Examples: []string{"debug CORE", "debug TARGET --port 8000"},
	Prepare: func(flags *pflag.FlagSet) Run {
		port := flags.Int("port", 5005, "listen on port `N`, or with 0 on any that is free")
		return func(ctx context.Context, call *Call) (Result, error) {
			if *port < 0 || *port > math.MaxUint16 {
				return Result{}, Usagef("--port takes a number from 0 to 65535")
			}
			ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
			defer stop()
			ready := false
			err := call.JVM.Debug(ctx, sa.DebugOptions{
				Port: *port,
				OnReady: func(server *sa.DebugServer) {
					ready = true
					call.announce(server)
				},
				OnNote: call.Warn,
			})
			switch {
			case errors.Is(err, syscall.EADDRINUSE):
				return Result{}, fmt.Errorf("port %d is in use; choose another with --port", *port)
			// That is how a server is asked to end. Running out of memory is not.
			case ready && ctx.Err() != nil && !errors.As(err, new(*debugger.Error)):
				return Result{}, nil
			}
			return Result{}, err
		}
	},
}

// announce lets the server go on if nobody reads its output.
func (c *Call) announce(server *sa.DebugServer) {
	for _, gap := range server.Gaps {
		c.Warn(gap)
	}
	if c.JSON {
		_ = report.JSONLine(c.Out, server)
		return
	}
	fmt.Fprintf(c.Out, "Listening on %[1]s, until Ctrl-C. Attach an IDE there, or run: jdb -attach %[1]s\n", server.Address)
	line := fmt.Sprintf("It opens at %q.", server.Thread.Name)
	if server.Finding != "" {
		line = fmt.Sprintf("It opens at %q, because of this finding: %s", server.Thread.Name, server.Finding)
	}
	fmt.Fprintln(c.Out, report.Safe(line))
}
