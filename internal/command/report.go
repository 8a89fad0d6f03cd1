package command

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report/page"
	"example.com/jvmsa/sa"
)

// private are the kinds of data that a report has only when asked, with what the page calls them.
var private = map[string]string{"props": "property values", "args": "arguments", "strings": "strings from the heap"}

var reportCommand = Command{
	Name: "report", Group: Keeping, Target: SeveralTargets,
	Summary: "Write one HTML page to attach to a ticket",
	Details: `It has the findings, the lock graph, the threads by stack, the pools, memory by owner and
a treemap of the heap, and it loads nothing. It has the names of threads and classes. It has
property values, arguments, and local variables with their strings only with --include.`,
	Examples: []string{"report TARGET -o hung.html", "report CORE -o crash.html --include args,strings"},
	Prepare: func(flags *pflag.FlagSet) Run {
		out, included := outputFlags(flags), map[string]bool{}
		kinds := strings.Join(slices.Sorted(maps.Keys(private)), ", ")
		flags.Func("include", "add these `kinds` of private data: "+kinds, eachItem(func(kind string) error {
			if included[kind] = true; private[kind] == "" {
				return Usagef("the kinds are %s", kinds)
			}
			return nil
		}))
		noHeap := flags.Bool("no-heap", false, "leave out the treemap, which stops a live JVM for a scan of its heap")
		return func(ctx context.Context, call *Call) (Result, error) {
			return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) {
				return writeReport(ctx, call.JVM, w, !*noHeap, included)
			})
		}
	},
}

func writeReport(ctx context.Context, jvm *sa.JVM, w io.Writer, withHeap bool, included map[string]bool) (*sa.Written, error) {
	p, err := gather(ctx, jvm, withHeap, included["strings"])
	if err != nil {
		return nil, err
	}
	withhold(p, included)
	html, err := p.Render()
	if err == nil {
		_, err = w.Write(html)
	}
	return &sa.Written{Bytes: int64(len(html)), Partial: p.Partial}, err
}

// gather goes on without any part but the first, and names each that is missing.
func gather(ctx context.Context, jvm *sa.JVM, withHeap, withLocals bool) (p *page.Page, err error) {
	p = &page.Page{}
	if p.Info, err = jvm.Info(ctx); err != nil {
		return nil, err
	}
	p.Gaps = p.Info.Gaps
	p.Diagnosis = part(p, "the findings", func() (*sa.Diagnosis, error) {
		return jvm.DiagnoseWith(ctx, sa.DiagnoseOptions{NoMessages: !withLocals})
	})
	p.Waits = part(p, "the locks", func() (*sa.WaitList, error) { return jvm.Waits(ctx) })
	p.Dump = part(p, "the threads", func() (*sa.ThreadDump, error) {
		every := sa.Selection{Virtual: true}
		return jvm.Stack(ctx, sa.StackOptions{Selection: every, Locals: withLocals, Group: true, PerGroup: page.MostNamed})
	})
	p.Pools = part(p, "the pools", func() (*sa.PoolList, error) { return jvm.Pools(ctx) })
	if jvm.Kind() != sa.HeapDumpTarget {
		p.Memory = part(p, "the memory", func() (*sa.MemoryUse, error) { return jvm.Memory(ctx) })
	}
	if list := part(p, "the properties", func() (*sa.PropertyList, error) { return jvm.Properties(ctx) }); list != nil {
		p.Properties = list.Properties
	}
	if withHeap {
		p.Histogram = part(p, "the heap", func() (*sa.Histogram, error) { return jvm.Histogram(ctx, false) })
	}
	return p, ctx.Err()
}

func part[T answer](p *page.Page, what string, read func() (T, error)) (none T) {
	result, err := read()
	if err != nil {
		p.Gaps = append(p.Gaps, what+": "+err.Error())
		return none
	}
	for _, gap := range result.Missing() {
		if !slices.Contains(p.Gaps, gap) {
			p.Gaps = append(p.Gaps, gap)
		}
	}
	return result
}

// withhold takes from the page the private data that was not asked for.
func withhold(p *page.Page, included map[string]bool) {
	const commandProperty = "sun.java.command"
	for _, kind := range slices.Sorted(maps.Keys(private)) {
		if !included[kind] {
			p.LeftOut = append(p.LeftOut, private[kind])
		}
	}
	if p.PropertyValues = included["props"]; !p.PropertyValues {
		for name := range p.Properties {
			p.Properties[name] = ""
		}
	}
	if !included["args"] {
		p.Info.Command, _, _ = strings.Cut(p.Info.Command, " ")
		p.Info.Options = nil
		// The launcher repeats the arguments in a property.
		if p.Properties[commandProperty] != "" {
			p.Properties[commandProperty] = p.Info.Command
		}
	}
}
