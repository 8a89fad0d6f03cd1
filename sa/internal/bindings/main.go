// Command bindings tells a maintainer what a new JVM costs sa. It reads every name that the source binds, probes for or
// takes a flag by, and lists those that a known JVM has and the new one lacks, with the feature that needs each.
//
//	go run ./sa/internal/bindings NEW [KNOWN]
//
// Each is a pid or a core, and KNOWN is the newest recorded core unless it is given. Run it at the top of the checkout.
package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

const newestRecorded = "testdata/cores/deadlock-jdk27.core.zst"

func main() {
	if len(os.Args) < 2 || len(os.Args) > 3 {
		fmt.Fprintln(os.Stderr, "usage: go run ./sa/internal/bindings NEW [KNOWN]; each is a pid or a core")
		os.Exit(2)
	}
	lost, err := compare("sa", os.Args[1], append(os.Args, newestRecorded)[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, "bindings:", err)
		os.Exit(1)
	}
	if len(lost) == 0 {
		fmt.Println("The new JVM has everything that sa uses of the known one.")
		return
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MISSING\tTHEN\tFEATURE\tWHERE")
	for _, b := range lost {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", b, b.effect, featureOf(b.position.Filename), b.position)
	}
	table.Flush()
}

// compare returns the bindings under a directory that hold in the known JVM, and not in the new.
func compare(source, newTarget, knownTarget string) ([]binding, error) {
	all, err := findBindings(source)
	if err != nil {
		return nil, err
	}
	inNew, err := namesOf(newTarget)
	if err != nil {
		return nil, err
	}
	inKnown, err := namesOf(knownTarget)
	if err != nil {
		return nil, err
	}
	var lost []binding
	for _, b := range all {
		if inKnown.has(b) && !inNew.has(b) {
			lost = append(lost, b)
		}
	}
	return lost, nil
}

// names are what one JVM exports.
type names struct {
	db    *types.Database
	flags map[string]bool
}

func namesOf(name string) (names, error) {
	ctx := context.Background()
	target, err := debugger.Open(ctx, name, debugger.Options{})
	if err != nil {
		return names{}, err
	}
	defer target.Close()
	db, err := types.Load(ctx, target)
	if err != nil {
		return names{}, err
	}
	flags, err := db.Flags()
	n := names{db, map[string]bool{}}
	for _, flag := range flags {
		n.flags[flag.Name] = true
	}
	return n, err
}

func (n names) has(b binding) bool {
	for _, name := range b.names {
		if b.effect == off && n.flags[name] || b.effect != off && n.db.Has(name) {
			return true
		}
	}
	return false
}
