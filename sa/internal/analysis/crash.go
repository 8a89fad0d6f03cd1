package analysis

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/jvmsa/sa/runtime"
)

const (
	maxCrashFrames   = 18
	registersPerLine = 4
)

func (s *Subject) crash([]Finding) []Finding {
	d := s.Death()
	// That is how people take a core of a JVM that hangs.
	if d == nil || d.Sent && (d.First.Signal == unix.SIGABRT || d.First.Signal == unix.SIGQUIT) {
		return nil
	}
	f := Finding{Kind: Crash, Severity: criticalIf(!d.Sent), Summary: d.Summary(), Next: []string{fmt.Sprint("stack TARGET --mixed --locals --nid ", d.NID)}}
	if _, err := s.Events(); err == nil {
		f.Next = append(f.Next, "events TARGET")
	}
	if d.Thread != nil {
		f.Threads = []thread{d.Thread}
	}
	s.addCompilation(&f, d.Thread)
	switch {
	case d.Last == 0:
		f.Evidence = append(f.Evidence, "The VM is still in its error handler.")
	case d.First.Signal != 0 && d.Last != d.First.Signal:
		f.Evidence = append(f.Evidence, "The VM's error handler then ended the process with "+SignalName(d.Last)+".")
	}
	f.Evidence = append(f.Evidence, crashTrace(d.Frames)...)
	// They say nothing of a signal that a process sent or raised.
	if d.First.Code > 0 {
		f.Evidence = append(f.Evidence, registerLines(d)...)
	}
	return []Finding{f}
}

// addCompilation says what a thread was compiling, if it is a compiler's.
func (s *Subject) addCompilation(f *Finding, crashed thread) {
	platform, _ := s.vm.JavaThreads() // threads has noted the gap
	for _, t := range platform {
		compiler, ok := t.(runtime.CompilerThread)
		if !ok || t.Java() != crashed {
			continue
		}
		task, err := compiler.Task()
		if s.gap("what was being compiled", err); task == nil {
			return
		}
		f.Evidence = append(f.Evidence, fmt.Sprintf("It was compiling %s::%s; -XX:CompileCommand=exclude,%[1]s::%s avoids that.", task.Class, task.Method))
		if _, err := compiler.ReplayFile(); err == nil {
			f.Next = append(f.Next, "replay TARGET -o replay.log")
		}
	}
}

func registerLines(d *Death) (lines []string) {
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
func crashTrace(frames []runtime.Frame) []string {
	var lines []string
	java := slices.IndexFunc(frames, isJava)
	if kept := maxCrashFrames - maxFrames; java > kept+1 {
		lines = append(crashTrace(frames[:kept]), fmt.Sprintf("  … %d more C frames", java-kept))
		frames = frames[java:]
	}
	for _, frame := range frames {
		if len(lines) == maxCrashFrames {
			return append(lines, "  …")
		}
		lines = append(lines, traceLine(frame))
	}
	return lines
}
