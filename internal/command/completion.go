package command

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

func (t *Tree) addCompletions(built *cobra.Command, c Command, namesTarget bool) {
	// names completes from the open target, or else from the one on the command line.
	names := func(kind Completion) cobra.CompletionFunc {
		return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			jvm := t.open
			if jvm == nil && len(args) > 0 && kind != NoNames {
				if jvm, _ = sa.Open(cmd.Context(), args[0], t.options); jvm != nil { // then there is nothing to offer
					defer jvm.Close()
				}
			}
			found := slices.DeleteFunc(namesIn(cmd.Context(), jvm, kind, typed), func(name string) bool {
				return !strings.HasPrefix(name, typed) || report.Safe(name) != name
			})
			slices.Sort(found)
			if kind == Paths || kind == ClassNames &&
				slices.ContainsFunc(found, func(name string) bool { return strings.HasSuffix(name, ".") }) {
				return slices.Compact(found), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
			}
			return slices.Compact(found), cobra.ShellCompDirectiveNoFileComp
		}
	}
	built.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if namesTarget && len(args) == 0 {
			return completePIDs(cmd.Context(), typed), cobra.ShellCompDirectiveDefault
		}
		return names(c.Completes)(cmd, args, typed)
	}
	for flag, complete := range map[string]cobra.CompletionFunc{
		"thread": names(ThreadNames),
		"state":  cobra.FixedCompletions(stateNames, cobra.ShellCompDirectiveNoFileComp),
		"sort":   cobra.FixedCompletions(sortKeys, cobra.ShellCompDirectiveNoFileComp),
	} {
		_ = built.RegisterFlagCompletionFunc(flag, complete) // fails for a command without that flag
	}
}

func completePIDs(ctx context.Context, typed string) []string {
	list, err := sa.Processes(ctx)
	if err != nil {
		return nil
	}
	var found []string
	for _, p := range list.Processes {
		if pid := strconv.Itoa(p.PID); strings.HasPrefix(pid, typed) {
			found = append(found, cobra.CompletionWithDesc(pid, report.Safe(p.Command)))
		}
	}
	return found
}

// namesIn offers nothing where the target cannot be read.
func namesIn(ctx context.Context, jvm *sa.JVM, kind Completion, typed string) []string {
	var names []string
	switch {
	case jvm == nil:
	case kind == TypeNames:
		list, _ := jvm.Types("")
		for _, t := range list.Types {
			names = append(names, t.Name)
		}
	case kind == ClassNames:
		return classesTo(ctx, jvm, typed)
	case kind == Paths:
		return append(classesTo(ctx, jvm, typed), fieldsTo(ctx, jvm, typed)...)
	case kind == ThreadNames:
		if list, err := jvm.Threads(ctx, sa.Selection{}); err == nil {
			for _, t := range list.Threads {
				names = append(names, regexp.QuoteMeta(t.Name))
			}
		}
	}
	return names
}

// classesTo goes one package at a time, since there are thousands of classes.
func classesTo(ctx context.Context, jvm *sa.JVM, typed string) (names []string) {
	list, err := jvm.Classes(ctx, "^"+regexp.QuoteMeta(typed))
	if err != nil {
		return nil
	}
	for _, loader := range list.Loaders {
		for _, class := range loader.Classes {
			// Nobody types the name of a lambda's class.
			if rest, matches := strings.CutPrefix(class.Name, typed); matches && !strings.Contains(class.Name, "/") {
				names = append(names, typed+strings.SplitAfter(rest, ".")[0])
			}
		}
	}
	return names
}

// fieldsTo returns the fields that could be the last step of a path.
func fieldsTo(ctx context.Context, jvm *sa.JVM, typed string) (paths []string) {
	dot := strings.LastIndex(typed, ".")
	if dot <= 0 {
		return nil
	}
	// A collection shows its fields only raw, and a class that is raw shows those of java.lang.Class too.
	holder, err := jvm.Inspect(ctx, typed[:dot], sa.InspectOptions{Limit: 1, Raw: true})
	if err != nil {
		return nil
	}
	for _, field := range holder.Value.Fields {
		if field.Static || holder.Value.Type != "java.lang.Class" {
			paths = append(paths, typed[:dot+1]+field.Name)
		}
	}
	return paths
}
