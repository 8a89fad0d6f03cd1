package sa

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/rules"
	"example.com/jvmsa/sa/internal/text"
	"example.com/jvmsa/sa/runtime"
)

// The kinds of text.
const (
	ThreadDumpTarget TargetKind = "thread-dump"
	CrashLogTarget   TargetKind = "crash-log"
)

// Which of the two a text is shows only once it has been read.
var (
	threadDumpKind = &fileKind{
		kind: ThreadDumpTarget, noun: "a thread dump", prototype: (*printedDumps)(nil),
		recognises: text.Recognises, open: openText,
	}
	crashLogKind = &fileKind{
		kind: CrashLogTarget, noun: "an hs_err log", prototype: (*crashLog)(nil), recognises: text.Recognises, open: openText,
	}
)

func openText(ctx context.Context, in input) (source, error) {
	plain, _, err := in.contents()
	var contents *text.Contents
	if err == nil {
		contents, err = text.Read(ctx, plain)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	var whole Partial
	whole.gap("the rest of "+in.name, contents.Broken)
	switch crash := contents.Crash; {
	case crash != nil && (crash.HasBody || len(contents.Dumps) == 0):
		return &crashLog{crash, whole.Gaps}, nil
	case len(contents.Dumps) > 0:
		return &printedDumps{dumps: contents.Dumps, gaps: whole.Gaps}, nil
	case contents.Broken != nil:
		return nil, debugger.Errorf(debugger.NotACore, "cannot decompress %s: %w", in.name, contents.Broken)
	}
	return nil, debugger.Errorf(debugger.NotACore,
		"%s is not a core file or a heap dump, and has no thread dump or hs_err log of HotSpot in it", in.name)
}

// printedDumps are the thread dumps of one or more files. All calls but diagnose are of the JVM whose dump is newest.
type printedDumps struct {
	dumps []*text.Dump
	gaps  []string
}

func (*printedDumps) Close() error { return nil }

// newest returns that JVM's dumps, and notes what they lack.
func (p *printedDumps) newest(result *Partial) text.Series {
	all := text.ByJVM(p.dumps)
	own := all[len(all)-1]
	result.Gaps = slices.Concat(result.Gaps, p.gaps, own.Last().Gaps)
	if len(all) > 1 {
		result.Gaps = append(result.Gaps,
			fmt.Sprintf("the dumps are of %d different JVMs, and this is only of the last: %v", len(all), own))
	}
	return own
}

func noteLocks(d *text.Dump, result *Partial) {
	if !d.HasLocks {
		result.Gaps = append(result.Gaps,
			"this kind of dump has no locks, so a deadlock cannot be found; take one with `jcmd PID Thread.print -l`")
		return
	}
	// The VM's own dump would have a section on any cycle.
	ownerless := func(t *text.Thread) bool {
		need, _ := look.JavaNeed(t.Frames)
		return t.Owner == nil && t.Awaited().State == runtime.ParkedFor && (need == look.Lock || need == look.WriteLock)
	}
	if d.JNI == nil && !d.HasOwned && slices.ContainsFunc(d.Threads, ownerless) {
		result.Gaps = append(result.Gaps,
			"this dump does not say who owns java.util.concurrent locks; `jcmd PID Thread.print -l` does")
	}
}

//nolint:unparam // as every kind of target has it
func (p *printedDumps) info(context.Context) (*Info, error) {
	info := &Info{}
	d := p.newest(&info.Partial).Last()
	info.PID, info.Time, info.VM, info.Feature = d.PID, d.Time, d.VM, text.Release(d.VM)
	for _, t := range d.Threads {
		if t.Java && !t.Virtual {
			info.Threads++
		}
	}
	return info, nil
}

func printedRef(t *text.Thread) *Ref {
	if t == nil {
		return nil
	}
	return &Ref{t.ID, t.Name}
}

// printedStacks returns those of the threads that a selection keeps.
func printedStacks(d *text.Dump, s Selection, result *Partial) (stacks []ThreadStack) {
	_, seen := d.Look(nil)
	for _, t := range d.Threads {
		stack := ThreadStack{Frames: plainFrames(t.Frames), LastJavaSP: t.LastSP, Thread: Thread{
			Name: t.Name, Virtual: t.Virtual, Java: t.Java, ID: t.ID, NID: t.NID,
			Daemon: t.Daemon || !t.Java, State: t.State, Reason: t.Reason,
			Activity: t.Activity, Priority: t.Priority, Nice: t.Nice, Address: t.Address, CPU: t.CPU, Age: t.Age,
			Carrier: printedRef(t.Carrier), Carrying: printedRef(t.Carrying), Gap: t.Gap,
		}}
		if stack.Type, stack.Hidden = t.Type(); !s.keeps(stack.Thread) || t.Virtual && !s.looksAtVirtual() {
			continue
		}
		if own := seen[t]; own != nil && own.Wait != nil {
			stack.WaitsFor = new(waitsFor(own, nil))
		}
		if t.Carrying != nil {
			stack.MountedFrames = plainFrames(t.Carrying.Frames)
		}
		if d.HasOwned && t.Java {
			stack.Synchronizers = append([]runtime.Object{}, t.Owned...)
		}
		if t.Gap != "" {
			result.Gaps = append(result.Gaps, "some stacks: "+t.Gap)
		}
		stacks = append(stacks, stack)
	}
	result.Gaps = withoutRepeats(result.Gaps)
	return stacks
}

func (p *printedDumps) stack(_ context.Context, options StackOptions) (*ThreadDump, error) {
	if options.Mixed || options.Locals || options.ThreadLocals {
		return nil, debugger.Errorf(debugger.Unsupported,
			"a thread dump has no C frames or variables; a process or a core does")
	}
	var partial Partial
	series := p.newest(&partial)
	if options.Count > 0 && options.Count != 1 {
		series = series[max(0, len(series)-options.Count):]
	}
	var past *history
	if len(series) > 1 {
		past = newHistory(len(series))
	}
	var dumps []*ThreadDump
	for _, d := range series {
		dump := &ThreadDump{Time: d.Time, VM: d.VM, Feature: text.Release(d.VM), JNI: d.JNI, Deadlocks: printedDeadlocks(d)}
		dump.Threads = printedStacks(d, options.Selection, &partial)
		for i := range dump.Threads {
			dump.Threads[i].Unmoved = past.unmoved(&dump.Threads[i])
		}
		if options.Group {
			dump.Groups = GroupStacks(dump.Threads)
		}
		dumps = append(dumps, dump)
	}
	last := dumps[len(dumps)-1]
	last.Partial = partial
	last.follow(dumps[:len(dumps)-1])
	return last, nil
}

//nolint:unparam // as every kind of target has it
func (p *printedDumps) threads(_ context.Context, selection Selection) (*ThreadList, error) {
	list := &ThreadList{}
	for _, stack := range printedStacks(p.newest(&list.Partial).Last(), selection, &Partial{}) {
		list.Threads = append(list.Threads, stack.Thread)
	}
	return list, nil
}

func printedDeadlocks(d *text.Dump) (deadlocks []Deadlock) {
	for _, cycle := range d.Cycles() {
		var deadlock Deadlock
		for _, t := range cycle {
			edge := Edge{
				Waiter: *printedRef(t), Kind: "monitor", Object: t.Awaited().Object, Monitor: t.Monitor,
				Owner: *printedRef(t.Owner), Frames: plainFrames(t.Frames),
			}
			if t.Awaited().State == runtime.ParkedFor {
				edge.Kind = "synchronizer"
			}
			deadlock.Threads, deadlock.Edges = append(deadlock.Threads, edge.Waiter), append(deadlock.Edges, edge)
		}
		deadlocks = append(deadlocks, deadlock)
	}
	return deadlocks
}

//nolint:unparam // as every kind of target has it
func (p *printedDumps) deadlocks(context.Context) (*DeadlockList, error) {
	list := &DeadlockList{}
	d := p.newest(&list.Partial).Last()
	list.Feature, list.Deadlocks = text.Release(d.VM), printedDeadlocks(d)
	noteLocks(d, &list.Partial)
	return list, nil
}

//nolint:unparam // as every kind of target has it
func (p *printedDumps) waits(context.Context) (*WaitList, error) {
	list := &WaitList{}
	d := p.newest(&list.Partial).Last()
	for _, t := range d.Threads {
		if t.Owner != nil {
			list.Waits = append(list.Waits, Wait{Waiter: *printedRef(t), Lock: t.Awaited(), Owner: printedRef(t.Owner)})
		}
	}
	noteLocks(d, &list.Partial)
	return list, nil
}

// diagnose judges each JVM by itself.
func (p *printedDumps) diagnose(_ context.Context, options DiagnoseOptions) (*Diagnosis, error) {
	if options.For > 0 {
		return nil, errNothingToWatch
	}
	diagnosis, all := &Diagnosis{Partial: Partial{slices.Clone(p.gaps)}}, text.ByJVM(p.dumps)
	for _, series := range slices.Backward(all) {
		looks := series.Looks()
		verdict := rules.Judge(looks)
		findings, notes := findingsOf(verdict.Findings), findingsOf(verdict.Notes)
		for _, list := range [][]Finding{findings, notes} {
			for i := range list {
				if list[i].Next = onlyFor(list[i].Next, "stack", "threads"); len(all) > 1 {
					list[i].Summary = fmt.Sprintf("in %v, %s", series, list[i].Summary)
				}
			}
		}
		diagnosis.Findings, diagnosis.Notes = append(diagnosis.Findings, findings...), append(diagnosis.Notes, notes...)
		if diagnosis.Samples == 0 {
			diagnosis.Samples, diagnosis.Watched = len(looks), looks[len(looks)-1].Time.Sub(looks[0].Time)
			diagnosis.Checked = verdict.Checked
		}
		printedStacks(series.Last(), Selection{Virtual: true}, &diagnosis.Partial)
		diagnosis.Gaps = append(diagnosis.Gaps, series.Last().Gaps...)
		noteLocks(series.Last(), &diagnosis.Partial)
	}
	if len(all) > 1 {
		diagnosis.Gaps = append(diagnosis.Gaps,
			fmt.Sprintf("the dumps are of %d different JVMs, and only those of one JVM are compared", len(all)))
	}
	diagnosis.Gaps = withoutRepeats(diagnosis.Gaps)
	return diagnosis, nil
}

// onlyFor keeps the next commands that a text can answer, without the flags that it cannot.
func onlyFor(next []string, commands ...string) (kept []string) {
	plain := strings.NewReplacer(" --locals", "", " --mixed", "", " --count 3", "")
	for _, line := range next {
		if name, _, _ := strings.Cut(line, " "); slices.Contains(commands, name) {
			kept = append(kept, plain.Replace(line))
		}
	}
	return kept
}
