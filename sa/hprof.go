package sa

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/host"
	"example.com/jvmsa/sa/internal/hprof"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/unpack"
	"example.com/jvmsa/sa/runtime"
)

// HeapDumpTarget is an HPROF file.
const HeapDumpTarget TargetKind = "heap-dump"

var heapDumpKind = &fileKind{
	kind: HeapDumpTarget, noun: "a heap dump", prototype: (*heapDump)(nil), recognises: hprof.Recognises, open: openHeapDump,
}

// A heapDump answers through the code that reads a JVM's memory, with the file behind the seam of package oops.
type heapDump struct {
	*hprof.File
	data []byte
	// broken is what was wrong with the file's compression.
	broken error
	// reader is a JVM whose every moment is this file.
	reader *JVM
}

func openHeapDump(ctx context.Context, in input) (_ source, err error) {
	d := &heapDump{}
	plain, compressed, err := in.contents()
	if err == nil && compressed {
		d.data, d.broken, err = unpack.ToMemory(ctx, plain)
	} else if err == nil {
		d.data, err = host.MapFile(in.File)
	}
	if err == nil {
		d.File, err = hprof.Open(ctx, d.data)
	}
	if err != nil {
		_ = host.Unmap(d.data) // the first error is the one to tell
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	d.reader = &JVM{dump: d, target: dumpTarget{time: d.Time}}
	return d, nil
}

func (d *heapDump) Close() error {
	d.reader.forget()
	d.File.Close()
	return host.Unmap(d.data)
}

// A dumpTarget is the little that a dump says of the process. It has no memory to stop or read.
type dumpTarget struct {
	debugger.Target
	time time.Time
}

func (dumpTarget) Live() bool                                             { return false }
func (dumpTarget) PID() int                                               { return 0 }
func (t dumpTarget) Time() time.Time                                      { return t.time }
func (dumpTarget) ThreadStats() map[debugger.ThreadID]debugger.ThreadStat { return nil }
func (dumpTarget) Resources() *debugger.Resources                         { return nil }

// finish adds to a result what the file was found to lack.
func (d *heapDump) finish(ctx context.Context, result *Partial, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var own Partial
	own.gap("the compressed file", d.broken)
	for _, gap := range d.Gaps() {
		own.Gaps = append(own.Gaps, gap.Error())
	}
	result.Gaps = withoutRepeats(append(own.Gaps, result.Gaps...))
	return err
}

// moment indexes the file the first time.
func (d *heapDump) moment(ctx context.Context) (*moment, error) {
	j := d.reader
	if d.Context = ctx; j.kept != nil {
		return j.kept, nil
	}
	if err := d.Index(j.progress); err != nil {
		return nil, err
	}
	j.tables = model.Stored(d.Universe, d.Threads())
	m, err := newMoment(&debugger.Stop{}, j.tables, nil)
	if err != nil {
		return nil, err
	}
	m.dump, j.kept = d, m
	properties, _ := m.vm.Properties() // a dump that is cut short or redacted may have none
	j.version = runtime.Version{Name: properties["java.vm.name"], Release: properties["java.vm.version"]}
	j.version.Feature, _ = strconv.Atoi(strings.TrimPrefix(properties["java.specification.version"], "1."))
	return m, nil
}

func (d *heapDump) examine(ctx context.Context, result *Partial, read func(*moment) error) (err error) {
	defer contain(&err)()
	m, err := d.moment(ctx)
	if err == nil {
		m.Partial = result
		err = read(m)
	}
	return d.finish(ctx, result, err)
}

// ask is for the calls that need the file's tables before their moment.
func ask[R any](ctx context.Context, d *heapDump, call func(*JVM) (*R, error)) (*R, error) {
	if _, err := d.moment(ctx); err != nil {
		return nil, err
	}
	return call(d.reader)
}

func (d *heapDump) objects() *JVM { return d.reader }

func (d *heapDump) properties(ctx context.Context) (*PropertyList, error) {
	return d.reader.Properties(ctx)
}

func (d *heapDump) pools(ctx context.Context) (*PoolList, error) { return d.reader.Pools(ctx) }

func (d *heapDump) exceptions(ctx context.Context) (*ExceptionList, error) {
	return d.reader.Exceptions(ctx)
}

func (d *heapDump) stack(ctx context.Context, options StackOptions) (*ThreadDump, error) {
	if options.Mixed {
		return nil, debugger.Errorf(debugger.Unsupported, "a heap dump does not have C frames; a process or a core does")
	}
	return ask(ctx, d, func(j *JVM) (*ThreadDump, error) { return j.Stack(ctx, options) })
}

func (d *heapDump) threads(ctx context.Context, selection Selection) (*ThreadList, error) {
	return ask(ctx, d, func(j *JVM) (*ThreadList, error) { return j.Threads(ctx, selection) })
}

func (d *heapDump) deadlocks(ctx context.Context) (*DeadlockList, error) {
	list, err := ask(ctx, d, func(j *JVM) (*DeadlockList, error) { return j.Deadlocks(ctx) })
	if err == nil {
		d.noteMonitors(&list.Partial)
	}
	return list, err
}

func (d *heapDump) waits(ctx context.Context) (*WaitList, error) {
	list, err := d.reader.Waits(ctx)
	if err == nil {
		d.noteMonitors(&list.Partial)
	}
	return list, err
}

// noteMonitors keeps "no deadlock" from being said of threads whose locks are unknown.
func (d *heapDump) noteMonitors(result *Partial) {
	threads, _ := d.reader.kept.vm.JavaThreads() // the call has the gap
	if slices.ContainsFunc(threads, func(t runtime.Thread) bool { return t.Java().Status.State() == runtime.StateBlocked }) {
		result.Gaps = append(result.Gaps, "some threads are blocked on monitors, and a heap dump does not say who owns those")
	}
}

func (d *heapDump) info(ctx context.Context) (*Info, error) {
	info := &Info{Time: d.Time, Layout: d.Assumed}
	return whole(info, d.examine(ctx, &info.Partial, func(m *moment) error {
		properties, err := m.vm.Properties()
		m.gap("the system properties", err)
		threads, err := m.vm.JavaThreads()
		m.gap("some threads", err)
		version := d.reader.version
		info.Version, info.Feature = cmp.Or(properties["java.runtime.version"], version.Release), version.Feature
		info.Vendor, info.Command = properties["java.vendor"], properties["sun.java.command"]
		info.VM, info.Threads = strings.TrimSpace(version.Name+" "+version.Release), len(threads)
		return nil
	}))
}

// histogram reads the file once, and builds no index.
func (d *heapDump) histogram(ctx context.Context, h *Histogram) error {
	d.Context = ctx
	counter := newCounter()
	err := heap.Each(d.Universe, d.InFileOrder(), d.reader.progress("reading objects"), counter.visitors()...)
	counter.fill(h, nil)
	return d.finish(ctx, &h.Partial, err)
}
