package command

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"example.com/jvmsa/sa"
)

var replayCommand = Command{
	Name: "replay", Group: Keeping,
	Summary: "Save what it takes to repeat the compilation in progress",
	Details: `Repeat it with: jvm -cp PATH -XX:+ReplayCompiles -XX:ReplayDataFile=FILE
For HotSpot, sa names the method being compiled, and cannot write the file.`,
	Examples: []string{"replay TARGET -o replay.log"},
	Prepare: func(flags *pflag.FlagSet) Run {
		out := outputFlags(flags)
		return func(ctx context.Context, call *Call) (Result, error) {
			return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) { return call.JVM.Replay(ctx, w) })
		}
	},
}
