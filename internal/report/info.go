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

// Origin says what a target is, as in "Core of process 4242".
func Origin(info *sa.Info) (kind, process string) {
	kind = map[sa.TargetKind]string{
		sa.ProcessTarget: "Process", sa.HeapDumpTarget: "Heap dump",
		sa.ThreadDumpTarget: "Thread dump", sa.CrashLogTarget: "hs_err log",
	}[info.Kind]
	switch {
	case info.Live:
		process = fmt.Sprint(info.PID)
	case info.PID != 0:
		process = fmt.Sprint("of process ", info.PID)
	}
	return cmp.Or(kind, "Core"), process
}

// Info prints what a JVM is. A file's kind may lack some of it.
func Info(p *Printer, info *sa.Info) {
	t := newTable("", "")
	row := func(title, value string) {
		if value != "" || info.Kind == sa.ProcessTarget || info.Kind == sa.CoreTarget {
			t.row(title, value)
		}
	}
	kind, process := Origin(info)
	if !info.Live && !info.Time.IsZero() {
		process = strings.TrimPrefix(process+", written "+info.Time.Local().Format(time.DateTime), ", ")
	}
	t.row(kind, process)
	row("Version", strings.TrimSpace(info.Version+" "+info.Vendor))
	row("VM", info.VM)
	row("Library", info.Library)
	row("Collector", info.GC)
	row("Command", info.Command)
	row("Options", strings.Join(info.Options, " "))
	if !info.Started.IsZero() {
		t.row("Started", info.Started.Local().Format(time.DateTime))
	}
	t.row("Java threads", info.Threads)
	if info.Layout != "" {
		t.row("Sizes assume", info.Layout)
	}
	if death := info.Death; death != nil {
		t.row("Died of", death.Summary)
	}
	t.print(p)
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
