package cli

import (
	"context"
	"runtime"
	"runtime/debug"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// version is the module's, which Go takes from the checkout's tag or commit.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

type versionInfo struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	sa.Partial
}

var versionCommand = command.Command{
	Name: "version", Group: command.About, Target: command.NoTarget,
	Summary:  "Show sa's own version",
	Examples: []string{"version"},
	Prepare: command.WithoutFlags(func(context.Context, *command.Call) (command.Result, error) {
		return command.Show(printVersion)(&versionInfo{Version: version(), Go: runtime.Version()}, nil)
	}),
}

func printVersion(p *report.Printer, v *versionInfo) {
	p.Printf("sa %s, built with %s\n", v.Version, v.Go)
}
