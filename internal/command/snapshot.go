package command

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"example.com/jvmsa/sa"
)

var snapshotCommand = Command{
	Name: "snapshot", Group: Keeping, Target: LiveTarget,
	Summary: "Save a live JVM as a small core that sa and gdb open",
	Details: `The JVM runs again as soon as its memory is copied. A name that ends in .zst gets zstd.
A snapshot holds whatever the JVM did: passwords, keys, its environment. Its mode is 0600.`,
	Examples: []string{"snapshot TARGET -o hung.core.zst", "snapshot TARGET -o threads.core.zst --no-heap"},
	Prepare: func(flags *pflag.FlagSet) Run {
		out := outputFlags(flags)
		noHeap := flags.Bool("no-heap", false, "keep only the heap pages that thread dumps need")
		return func(ctx context.Context, call *Call) (Result, error) {
			return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) {
				return call.JVM.Snapshot(ctx, w, sa.SnapshotOptions{NoHeap: *noHeap, ScratchDir: out.scratchDir()})
			})
		}
	},
}
