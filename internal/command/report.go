package command

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"example.com/jvmsa/internal/report/page"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

var reportCommand = Command{
	Name: "report", Group: Keeping, Target: SeveralTargets,
	Summary: "Write one HTML page to attach to a ticket",
	Details: `It has the findings, the locks, the threads by stack, requests, pools, memory and leak suspects, as far
as the target has them, and it loads nothing. It has the names of threads and classes. It has property values,
arguments, and variables and SQL only with --include, and masks what looks like a secret unless that has secrets.`,
	Examples: []string{"report TARGET -o hung.html", "report CORE -o crash.html --include args,strings"},
	Prepare: func(flags *pflag.FlagSet) Run {
		out, options := outputFlags(flags), reportOptions{included: map[string]bool{}}
		kinds := strings.Join(privateKinds, ", ")
		flags.Func("include", "add these `kinds` of private data: "+kinds, eachItem(func(kind string) error {
			if options.included[kind] = true; !slices.Contains(privateKinds, kind) {
				return Usagef("the kinds are %s", kinds)
			}
			return nil
		}))
		flags.BoolVar(&options.noHeap, "no-heap", false, "leave out the heap and its suspects, for which a live JVM is stopped")
		since := sinceFlag(flags, "rank the suspects by growth since `EARLIER`, a core or heap dump of the same JVM")
		return func(ctx context.Context, call *Call) (Result, error) {
			return since(ctx, call, func(earlier *sa.JVM) (Result, error) {
				options.since, options.target = earlier, call.Target
				return out.write(ctx, call, func(w io.Writer) (*sa.Written, error) {
					return writeReport(ctx, call.JVM, w, options)
				})
			})
		}
	},
}

type reportOptions struct {
	// target is as it was typed, or empty.
	target   string
	noHeap   bool
	since    *sa.JVM
	included map[string]bool
}

func writeReport(ctx context.Context, jvm *sa.JVM, w io.Writer, options reportOptions) (*sa.Written, error) {
	p, err := gather(ctx, jvm, options)
	if err != nil {
		return nil, err
	}
	withhold(p, options.included)
	html, err := p.Render()
	if err == nil {
		_, err = w.Write(html)
	}
	return &sa.Written{Bytes: int64(len(html)), Partial: p.Partial}, err
}

// mostThreadsForSuspects is where following the stacks of virtual threads would take minutes and gigabytes.
const mostThreadsForSuspects = 100_000

// gather goes on without any part but the first, and names each that is missing.
func gather(ctx context.Context, jvm *sa.JVM, options reportOptions) (p *page.Page, err error) {
	p = &page.Page{Unread: map[page.Section]string{}}
	if p.Info, err = jvm.Info(ctx); err != nil {
		return nil, err
	}
	// A file's directory may be private, and is of no use to whoever gets the file.
	p.Gaps, p.Target = p.Info.Gaps, filepath.Base(cmp.Or(options.target, pidOf(p.Info)))
	withStrings := options.included["strings"]
	p.Diagnosis = part(p, page.Findings, func() (*sa.Diagnosis, error) {
		return jvm.DiagnoseWith(ctx, sa.DiagnoseOptions{NoMessages: !withStrings})
	})
	p.Waits = part(p, page.Locks, func() (*sa.WaitList, error) { return jvm.Waits(ctx) })
	p.Dump = part(p, page.Threads, func() (*sa.ThreadDump, error) {
		every, locals := sa.Selection{Virtual: true}, withStrings && jvm.Kind() != sa.ThreadDumpTarget
		return jvm.Stack(ctx, sa.StackOptions{Selection: every, Locals: locals, Group: true, PerGroup: page.MostNamed})
	})
	if servesAny(p.Dump) {
		p.Requests = part(p, page.Requests, func() (*sa.RequestList, error) { return jvm.Requests(ctx, sa.RequestsOptions{}) })
	}
	p.Pools = part(p, page.Pools, func() (*sa.PoolList, error) { return jvm.Pools(ctx) })
	p.Memory = part(p, page.Memory, func() (*sa.MemoryUse, error) { return jvm.Memory(ctx) })
	if list := part(p, "properties", func() (*sa.PropertyList, error) { return jvm.Properties(ctx) }); list != nil {
		p.Properties = list.Properties
	}
	if options.noHeap {
		return p, ctx.Err()
	}
	p.Histogram = part(p, page.Heap, func() (*sa.Histogram, error) { return jvm.Histogram(ctx, false) })
	if p.Histogram != nil && threadsIn(p.Dump) > mostThreadsForSuspects && options.since == nil {
		p.Unread[page.Leaks] = "This was not read, since it is slow with so many threads; `sa leaks` has it."
		return p, ctx.Err()
	}
	p.Suspects = part(p, page.Leaks, func() (*sa.SuspectList, error) {
		return jvm.Leaks(ctx, sa.LeaksOptions{Since: options.since, Holders: true})
	})
	return p, ctx.Err()
}

func pidOf(info *sa.Info) string {
	if info.Live {
		return strconv.Itoa(info.PID)
	}
	return "FILE"
}

func threadsIn(dump *sa.ThreadDump) (count int) {
	if dump != nil {
		for _, group := range dump.Groups {
			count += group.Count
		}
	}
	return count
}

// servesAny spares a JVM that is no server another stop.
func servesAny(dump *sa.ThreadDump) bool {
	return dump != nil && slices.ContainsFunc(dump.Groups, sa.StackGroup.InRequest)
}

// part leaves out a section that the target's kind cannot fill, and says why any other is missing.
func part[T answer](p *page.Page, section page.Section, read func() (T, error)) (none T) {
	result, err := read()
	hasAll := p.Info.Kind == sa.ProcessTarget || p.Info.Kind == sa.CoreTarget
	switch {
	case debugger.KindOf(err) == debugger.Unsupported && !hasAll:
		return none
	case err != nil:
		p.Gaps = append(p.Gaps, "the "+string(section)+": "+err.Error())
		p.Unread[section] = "This was not read: " + err.Error() + "."
		return none
	}
	for _, gap := range result.Missing() {
		p.Unread[section] = cmp.Or(p.Unread[section], "This was read only in part, so what is not here may yet be so: "+gap+".")
		if !slices.Contains(p.Gaps, gap) {
			p.Gaps = append(p.Gaps, gap)
		}
	}
	return result
}
