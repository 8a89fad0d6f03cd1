package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

const (
	maxCrashFrames   = 18
	registersPerLine = 4

	cutShort = "cut short after it was mapped, or else its disk is full or failed"
)

func (q *inquiry) crash() {
	d := q.last.Death
	// That is how people take a core of a JVM that hangs.
	if d == nil || d.Sent && (d.First.Signal == look.SIGABRT || d.First.Signal == look.SIGQUIT) {
		return
	}
	f := Finding{Kind: Crash, Severity: criticalIf(!d.Sent), Summary: d.Summary(),
		Next: []string{fmt.Sprint("stack TARGET --mixed --locals --nid ", d.NID)}}
	if d.HasEvents {
		f.Next = append(f.Next, "events TARGET")
	}
	if d.Thread != nil {
		f.Threads = []thread{d.Thread}
	}
	if d.WasRefusedMemory() {
		f.Next = append(f.Next, "memory TARGET")
	}
	if whose := blame(d); whose != "" {
		f.Evidence = append(f.Evidence, whose)
	}
	if d.File != "" {
		f.Evidence = append(f.Evidence,
			fmt.Sprintf("The address is byte %d of that file, which was %s.", d.Offset, cutShort))
	} else if d.Code() == "BUS_ADRERR" {
		f.Evidence = append(f.Evidence,
			"That is usually an access past the end of the mapped file at that address, which was "+cutShort+".")
	}
	if d.Compiling != "" {
		f.Evidence = append(f.Evidence, fmt.Sprintf("It was compiling %s; -XX:CompileCommand=exclude,%[1]s avoids that.",
			d.Compiling))
	}
	if d.Replayable {
		f.Next = append(f.Next, "replay TARGET -o replay.log")
	}
	switch {
	case d.Log != nil:
		f.Evidence = append(f.Evidence, filesOf(d.Log)...)
	case d.Last == 0:
		f.Evidence = append(f.Evidence, "The VM is still in its error handler.")
	case d.First.Signal != 0 && d.Last != d.First.Signal:
		f.Evidence = append(f.Evidence, "The VM's error handler then ended the process with "+look.SignalName(d.Last)+".")
	}
	f.Evidence = append(f.Evidence, crashTrace(d.Frames)...)
	// They say nothing of a signal that a process sent or raised.
	if d.First.Code > 0 {
		f.Evidence = append(f.Evidence, registerLines(d)...)
	}
	q.add(f)
}

func filesOf(log *look.CrashLog) []string {
	lines := []string{"The log does not say that a core was written."}
	if log.Core != "" {
		lines[0] = "A core has every thread and the heap. The log says that one was to be written: " + log.Core
	}
	if log.ReplayFile != "" {
		lines = append(lines, "What it takes to repeat the compilation is in "+log.ReplayFile)
	}
	return lines
}

func registerLines(d *look.Death) (lines []string) {
	var cells []string
	for name, value := range d.NamedRegisters {
		cells = append(cells, fmt.Sprintf("%-3s %v", name, value))
	}
	for row := range slices.Chunk(cells, registersPerLine) {
		lines = append(lines, strings.Join(row, "  "))
	}
	return lines
}

// crashTrace cuts a long run of C frames short, so that the Java frames below still show.
func crashTrace(frames []look.Frame) []string {
	java := slices.IndexFunc(frames, func(f look.Frame) bool { return f.Kind != runtime.C })
	kept := maxCrashFrames - maxFrames
	if java <= kept+1 {
		return longTrace(frames, maxCrashFrames)
	}
	return slices.Concat(longTrace(frames[:kept], kept), []string{fmt.Sprintf("  … %d more C frames", java-kept)},
		longTrace(frames[java:], maxFrames-1))
}
