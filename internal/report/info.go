package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa"
)

// Info prints what a JVM is.
func Info(p *Printer, info *sa.Info) {
	t := newTable("", "")
	if info.Layout != "" {
		dumpInfo(t, info).print(p)
		return
	}
	if info.Live {
		t.row("Process", info.PID)
	} else {
		t.row("Core", fmt.Sprintf("of process %d, written %s", info.PID, info.Time.Local().Format(time.DateTime)))
	}
	t.row("Version", strings.TrimSpace(info.Version+" "+info.Vendor))
	t.row("VM", info.VM)
	t.row("Library", info.Library)
	t.row("Collector", info.GC)
	t.row("Command", info.Command)
	t.row("Options", strings.Join(info.Options, " "))
	if !info.Started.IsZero() {
		t.row("Started", info.Started.Local().Format(time.DateTime))
	}
	t.row("Java threads", info.Threads)
	if death := info.Death; death != nil {
		t.row("Died of", death.Summary)
	}
	t.print(p)
}

func dumpInfo(t *table, info *sa.Info) *table {
	t.row("Heap dump", "written "+info.Time.Local().Format(time.DateTime))
	t.row("Version", strings.TrimSpace(info.Version+" "+info.Vendor))
	t.row("VM", info.VM)
	t.row("Command", info.Command)
	t.row("Java threads", info.Threads)
	t.row("Sizes assume", info.Layout)
	return t
}

// Flags prints a line for each flag.
func Flags(p *Printer, list *sa.FlagList) {
	t := newTable("FLAG", "TYPE", "ORIGIN", "VALUE")
	for _, flag := range list.Flags {
		t.row(flag.Name, flag.Type, flag.Origin, flag.Value)
	}
	t.print(p)
}

// Properties prints them by name.
func Properties(p *Printer, list *sa.PropertyList) {
	for _, name := range slices.Sorted(maps.Keys(list.Properties)) {
		p.Printf("%s=%s\n", name, list.Properties[name])
	}
}

// Counters prints them as jcmd's PerfCounter.print does.
func Counters(p *Printer, list *sa.CounterList) {
	for _, counter := range list.Counters {
		if counter.Text != nil {
			p.Printf("%s=\"%s\"\n", counter.Name, *counter.Text)
		} else {
			p.Printf("%s=%d\n", counter.Name, *counter.Value)
		}
	}
}

// Processes prints a line for each JVM.
func Processes(p *Printer, list *sa.ProcessList) {
	t := newTable(">PID", ">IN CONTAINER", "USER", "VERSION", "COMMAND")
	for _, process := range list.Processes {
		t.row(process.PID, orDash(process.ContainerPID), process.User, cmp.Or(process.Version, "unreadable"), process.Command)
	}
	t.print(p)
}
