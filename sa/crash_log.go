package sa

import (
	"context"
	"slices"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/rules"
	"example.com/jvmsa/sa/internal/text"
	"example.com/jvmsa/sa/runtime"
)

// A crashLog is an hs_err file.
type crashLog struct {
	*text.Crash
	gaps []string
}

func (*crashLog) Close() error { return nil }

// lacks is for a section that a log which is cut short has lost.
func (c *crashLog) lacks(what string) error {
	if !c.Whole {
		return debugger.Errorf(debugger.NotFound, "this hs_err log is cut short before %s, as by a second fault", what)
	}
	return debugger.Errorf(debugger.Unsupported, "this hs_err log does not have %s", what)
}

// partial is for the answers that are drawn from all of a log.
func (c *crashLog) partial() Partial {
	if c.Whole {
		return Partial{slices.Clone(c.gaps)}
	}
	return Partial{append(slices.Clone(c.gaps), "the log is cut short, as by a second fault")}
}

//nolint:unparam // as every kind of target has it
func (c *crashLog) info(context.Context) (*Info, error) {
	info := &Info{
		PID: c.PID, Time: c.Time, Version: c.Version, Feature: text.Release(c.Version), VM: c.VM, Library: c.Library, GC: c.GC,
		Command: c.Command, Options: c.Options, Death: deathOf(c.Death), Partial: c.partial(),
	}
	if !c.Time.IsZero() {
		info.Started = c.Time.Add(-c.Uptime)
	}
	for _, t := range c.Threads {
		if t.Java {
			info.Threads++
		}
	}
	return info, nil
}

func (c *crashLog) flags(context.Context) (*FlagList, error) {
	if len(c.Flags) == 0 {
		return nil, c.lacks("its flags; `info` shows the options")
	}
	return &FlagList{Flags: c.Flags}, nil
}

func (c *crashLog) events(context.Context) (*EventList, error) {
	if len(c.Events) == 0 {
		return nil, c.lacks("any events")
	}
	list := &EventList{Partial: c.partial()}
	for _, event := range c.Events {
		list.Events = append(list.Events, Event(event))
	}
	return list, nil
}

func (c *crashLog) threads(_ context.Context, selection Selection) (*ThreadList, error) {
	if len(c.Threads) == 0 {
		return nil, c.lacks("its list of threads")
	}
	list := &ThreadList{Partial: c.partial()}
	for _, logged := range c.Threads {
		t := Thread{
			Name: logged.Name, Type: logged.Type, Hidden: true, Java: logged.Java, NID: logged.NID, Daemon: logged.Daemon,
			Address: logged.Address, Activity: logged.Mode, Reason: logged.Mode,
		}
		if t.Java {
			t.Type, t.Hidden = runtime.TypeNamed(t.Name)
			t.ID = int64(t.NID)
		}
		if selection.keeps(t) {
			list.Threads = append(list.Threads, t)
		}
	}
	return list, nil
}

// stack has only the thread that died, since the log has the frames of no other.
func (c *crashLog) stack(_ context.Context, options StackOptions) (*ThreadDump, error) {
	d := c.Death
	if d == nil || len(d.Frames) == 0 {
		return nil, c.lacks("any frames")
	}
	dump := &ThreadDump{Time: c.Time, VM: c.VM, Feature: text.Release(c.Version)}
	t := Thread{Name: d.Name, Java: d.Thread != nil, ID: int64(d.NID), NID: int(d.NID), State: runtime.StateRunnable}
	if options.keeps(t) {
		dump.Threads = []ThreadStack{{Thread: t, Frames: plainFrames(d.Frames)}}
	}
	if options.Group {
		dump.Groups = GroupStacks(dump.Threads)
	}
	return dump, nil
}

func (c *crashLog) memory(context.Context) (*MemoryUse, error) {
	if c.Heap == (text.Use{}) && c.Resident == 0 {
		return nil, c.lacks("its figures of memory")
	}
	use := &MemoryUse{Resident: c.Resident, Partial: c.partial()}
	for i, area := range []text.Use{c.Heap, c.Metaspace, c.Code} {
		name := []string{"heap", "metaspace", "code"}[i]
		use.Areas = append(use.Areas, MemoryArea{Name: name, Used: area.Used, Committed: area.Committed, Limit: area.Limit})
	}
	if c.LimitedUsage > 0 {
		use.Cgroup = &debugger.Cgroup{Usage: c.LimitedUsage, Limit: c.Limit}
	}
	return use, nil
}

func (c *crashLog) diagnose(_ context.Context, options DiagnoseOptions) (*Diagnosis, error) {
	if options.For > 0 {
		return nil, errNothingToWatch
	}
	if c.Death == nil {
		return nil, debugger.Errorf(debugger.NotFound, "this hs_err log has lost its start, which says how the JVM died")
	}
	l := &look.Look{
		Time: c.Time, PID: c.PID, Death: c.Death, OfText: true,
		Memory: look.Memory{HeapUsed: c.Heap.Used, HeapLimit: c.Heap.Limit},
	}
	diagnosis := &Diagnosis{
		Findings: findingsOf(rules.Judge([]*look.Look{l}).Findings), Samples: 1, Death: deathOf(c.Death), Partial: c.partial(),
		Checked: []string{"how the JVM died; an hs_err log has the frames of no other thread"},
	}
	for i, f := range diagnosis.Findings {
		diagnosis.Findings[i].Next = onlyFor(f.Next, "events", "memory")
	}
	return diagnosis, nil
}
