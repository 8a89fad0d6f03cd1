package command

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/jvmsa/sa"
)

// A Tree is the commands, ready to run one command line.
type Tree struct {
	Root *cobra.Command

	// options are those of the global flags, once they are parsed.
	options sa.Options
	console *Console
	// open is the shell's target. Without one, each command line names its own.
	open *sa.JVM
	json bool
	// started tells a command's errors from those in its command line.
	started bool
	status  Status
	// completions are set up only when asked for, since cobra keeps them, and the tree with them, for ever.
	completions []func()
}

// NewTree builds the commands. With a JVM, they take no TARGET.
func NewTree(console *Console, open *sa.JVM, more ...Command) *Tree {
	cobra.EnableCommandSorting = false
	t := &Tree{console: console, open: open, Root: &cobra.Command{Use: "sa", SilenceUsage: true, SilenceErrors: true}}
	t.Root.SetOut(console.Out)
	t.Root.SetErr(console.Err)
	flags := t.Root.PersistentFlags()
	flags.BoolVar(&t.json, "json", false, "print one JSON object")
	if open != nil {
		t.options = open.Options
		t.Root.CompletionOptions.DisableDefaultCmd = true
	} else {
		flags.StringVar(&t.options.Sysroot, "sysroot", "", "`DIR` has the root file system of a moved core")
		flags.StringVar(&t.options.JDK, "jdk", "", "`DIR` has the JDK of a moved core")
	}
	flags.DurationVar(&t.options.MaxPause, "max-pause", t.options.MaxPause,
		"let a live target go after this `duration`, with whatever answer there is")
	for _, group := range groups {
		t.Root.AddGroup(&cobra.Group{ID: string(group), Title: string(group) + ":"})
	}
	if open != nil {
		t.Root.AddGroup(&cobra.Group{ID: string(Session), Title: string(Session) + ":"})
	}
	for _, c := range append(All(), more...) {
		t.Root.AddCommand(t.build(c))
	}
	return t
}

func (t *Tree) build(c Command) *cobra.Command {
	target := map[TargetUse]string{AnyTarget: "TARGET", LiveTarget: "PID", SeveralTargets: "TARGET..."}[c.Target]
	prefix, example := "  sa ", strings.NewReplacer("TARGET", "4242", "CORE", "core.4242")
	if t.open != nil {
		target, prefix, example = "", "  ", strings.NewReplacer(" TARGET", "", " CORE", "")
	}
	operands := strings.Fields(target + " " + c.Args)
	built := &cobra.Command{
		Use:   strings.Join(append([]string{c.Name}, operands...), " "),
		Short: c.Summary, Long: strings.TrimSpace(c.Summary + ".\n\n" + c.Details), GroupID: string(c.Group),
		Hidden: c.Group == "", Args: checkOperands(operands),
	}
	for _, line := range c.Examples {
		built.Example += prefix + example.Replace(line) + "\n"
	}
	built.Example = strings.TrimSuffix(built.Example, "\n")
	run := c.Prepare(built.Flags())
	flagged := func() (string, error) { return "", nil }
	if c.TargetFlags != nil && t.open == nil {
		flagged = c.TargetFlags(built.Flags())
	}
	built.RunE = func(cmd *cobra.Command, args []string) error {
		named, err := flagged()
		if err != nil {
			return err
		}
		if t.started = true; named != "" {
			args = append([]string{named}, args...)
		}
		targets := 0
		if target != "" || named != "" {
			targets = 1
		}
		if strings.HasSuffix(target, "...") {
			targets = len(args)
		}
		work := func(ctx context.Context) error { return t.run(ctx, run, args[:targets], args[targets:]) }
		if c.Interactive {
			return work(cmd.Context())
		}
		return withinMemory(cmd.Context(), work)
	}
	t.completions = append(t.completions, func() { t.addCompletions(built, c, target != "") })
	return built
}

func checkOperands(operands []string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		most := len(operands)
		if strings.Contains(strings.Join(operands, ""), "...") {
			most = math.MaxInt
		}
		switch {
		case len(args) > most:
			return Usagef("%s does not take %q", cmd.Name(), args[most])
		case len(args) < len(operands) && strings.HasPrefix(operands[len(args)], "TARGET"):
			return Usagef("%s needs a TARGET: a pid, or a file such as a core", cmd.Name())
		case len(args) < len(operands) && !strings.HasPrefix(operands[len(args)], "["):
			return Usagef("%s needs %s", cmd.Name(), operands[len(args)])
		}
		return nil
	}
}

func (t *Tree) run(ctx context.Context, run Run, targets, args []string) error {
	if t.options.MaxPause < 0 {
		return Usagef("--max-pause cannot be negative")
	}
	call := &Call{JVM: t.open, Args: args, Options: t.options, JSON: t.json, Console: t.console}
	if len(targets) > 0 {
		var err error
		if call.JVM, err = sa.OpenAll(ctx, targets, t.options); err != nil {
			return err
		}
		defer call.JVM.Close()
		call.Target = targets[len(targets)-1]
	}
	pauses, progress := &pauses{console: t.console}, newProgress(t.console)
	defer pauses.report()
	if call.JVM != nil {
		options := &call.JVM.Options
		defer func(before sa.Options) { *options = before }(*options)
		options.MaxPause, options.OnProgress = t.options.MaxPause, progress.update
		options.OnPlan, options.OnPause = pauses.planned, pauses.ended
	}
	result, err := run(ctx, call)
	if progress.close(); err != nil {
		return err
	}
	return t.print(result)
}
