package command

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/internal/watch"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

var topCommand = Command{
	Name: "top", Group: OverTime, Target: LiveTarget,
	Summary: "Show the busiest threads and methods, the heap and any findings, refreshed",
	Details: `It goes on until Ctrl-C or the JVM's exit. When stdout is no terminal, each screen follows the last
as plain lines, or with --json as one line.`,
	Examples: []string{"top TARGET", "top TARGET --interval 10s --count 1"},
	Prepare: func(flags *pflag.FlagSet) Run {
		interval := flags.Duration("interval", 2*time.Second, "sample for this `time` for each screen")
		count := countFlag(flags, "count", 0, "end after `N` screens")
		limit := countFlag(flags, "limit", 8, "show `N` threads and methods")
		return func(ctx context.Context, call *Call) (Result, error) {
			if *interval <= 0 {
				return Result{}, Usagef("--interval takes a time such as 2s")
			}
			t := &top{Call: call, title: titleOf(ctx, call.JVM), interval: *interval, limit: *limit}
			for shown := 0; shown < *count || *count == 0; shown++ {
				screen, err := t.next(ctx)
				if screen == nil {
					return Result{}, err
				}
				if err := t.show(screen); err != nil {
					return Result{}, err
				}
			}
			return Result{}, nil
		}
	},
}

const (
	topRate = 50
	// diagnosisLife is how long top shows its findings before it looks again.
	diagnosisLife = 10 * time.Second
)

type top struct {
	*Call
	title     string
	interval  time.Duration
	limit     int
	findings  []sa.Finding
	diagnosed time.Time
}

// next returns no screen once it is interrupted, or the JVM has gone.
func (t *top) next(ctx context.Context) (*report.Screen, error) {
	heap := func() (*sa.HeapUsage, error) { return t.JVM.Heap(ctx) }
	before, _ := watch.Glancing(t.JVM, heap) // the profile says what is wrong
	profile, err := t.JVM.Profile(ctx, sa.ProfileOptions{For: t.interval, Rate: topRate})
	if err != nil || profile.Ended != sa.EndedByTime {
		if err == nil && profile.Ended == sa.EndedByExit {
			t.Warn("the JVM has exited")
		}
		return nil, err
	}
	s := &report.Screen{
		Time: time.Now(), Title: t.title, Interval: profile.Duration, CPU: profile.CPU, Samples: profile.Samples,
		Threads: profile.Threads[:min(t.limit, len(profile.Threads))],
		Methods: profile.Methods[:min(t.limit, len(profile.Methods))],
		Partial: profile.Partial,
	}
	if s.Heap, _ = watch.Glancing(t.JVM, heap); s.Heap != nil && before != nil {
		s.Collections = s.Heap.Collections - before.Collections
	}
	// The first screen does not wait for a diagnosis, unless it may be the only one that is read.
	if t.diagnosed.IsZero() && t.OutIsTerminal && !t.JSON {
		if err := t.show(s); err != nil {
			return nil, err
		}
	}
	if time.Since(t.diagnosed) > diagnosisLife {
		if err := t.diagnose(ctx); err != nil && debugger.KindOf(err) != debugger.NotFound && ctx.Err() == nil {
			s.Gaps = append(s.Gaps, "the findings: "+err.Error())
		}
	}
	s.Findings = t.findings
	return s, nil
}

// diagnose stops the JVM only to confirm a kind of finding that is new.
func (t *top) diagnose(ctx context.Context) error {
	diagnose := func() (*sa.Diagnosis, error) { return t.JVM.Diagnose(ctx) }
	d, err := watch.Glancing(t.JVM, diagnose)
	isNew := func(f sa.Finding) bool {
		return !slices.ContainsFunc(t.findings, func(known sa.Finding) bool { return known.Kind == f.Kind })
	}
	if err == nil && slices.ContainsFunc(d.Findings, isNew) {
		d, err = diagnose()
	}
	if t.findings = nil; err == nil {
		t.findings, t.diagnosed = d.Findings, time.Now()
	}
	return err
}

func (t *top) show(s *report.Screen) error {
	if t.JSON {
		return report.JSONLine(t.Out, s)
	}
	var text bytes.Buffer
	console := *t.Console
	console.Out = &text
	p := console.Printer()
	report.Top(p, s)
	_ = p.Flush() // it is to memory
	if !t.OutIsTerminal {
		_, err := fmt.Fprintln(t.Out, text.String())
		return err
	}
	lines := strings.SplitAfter(text.String(), "\n")
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 1 {
		lines = lines[:min(len(lines), height-1)]
	}
	// ECMA-48 and DECAWM: go home and erase, and cut long lines at the edge.
	const erase, noWrap, wrap = "\x1b[H\x1b[J", "\x1b[?7l", "\x1b[?7h"
	_, err := fmt.Fprint(t.Out, erase, noWrap, strings.Join(lines, ""), wrap)
	return err
}

var requestsCommand = Command{
	Name: "requests", Group: OverTime,
	Summary: "List the HTTP requests and SQL statements in flight, by thread, with their age",
	Details: `It knows Tomcat, Jetty and the JDK's server, and the drivers of H2, PostgreSQL and MariaDB.
Query strings and bound values may be private, and are shown only with --include.`,
	Examples: []string{"requests TARGET", "requests CORE --include query,values"},
	Prepare: func(flags *pflag.FlagSet) Run {
		var options sa.RequestsOptions
		flags.Func("include", "add these `kinds` of private data: query, values", eachItem(func(kind string) error {
			included := map[string]*bool{"query": &options.Query, "values": &options.Values}[kind]
			if included == nil {
				return Usagef("the kinds are query and values")
			}
			*included = true
			return nil
		}))
		return func(ctx context.Context, call *Call) (Result, error) {
			return Show(report.Requests)(call.JVM.Requests(ctx, options))
		}
	},
}
