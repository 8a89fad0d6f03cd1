package analysis

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/runtime"
)

const (
	// minSpinSamples makes it unlikely that a thread doing varied work is seen in one method every time.
	minSpinSamples = 5
	// maxHelperDepth is how deep a loop may call into the program's own methods.
	maxHelperDepth = 1
)

// spins finds the threads that never rested while they were watched, and never left one method.
func (s *Subject) spins(known []Finding) []Finding {
	if len(s.History) < minSpinSamples || has(known, SafepointStall) || has(known, GCThrash) {
		return nil
	}
	var loops []string
	spinners, where := map[string][]thread{}, map[string][]runtime.Frame{}
	for _, t := range s.threads() {
		if t.Status.State() != runtime.StateRunnable || s.cpuUsed(t) < idleCPU || !s.always(func(sample *Sample) bool { return sample.busy[t.ID] }) {
			continue
		}
		stacks := [][]runtime.Frame{s.frames(t)}
		for _, sample := range s.History {
			stacks = append(stacks, sample.running[t.ID].frames)
		}
		if loop := loopOf(stacks); loop != nil {
			own := loop[ownDepth(loop)]
			key := own.Class + "." + own.Method
			if spinners[key] == nil {
				loops, where[key] = append(loops, key), s.frames(t)
			}
			spinners[key] = append(spinners[key], t)
		}
	}
	var findings []Finding
	for _, loop := range loops {
		threads, verb := spinners[loop], "spin"
		if len(threads) == 1 {
			verb = "spins"
		}
		findings = append(findings, Finding{
			Kind: Spin, Severity: Warning, Threads: threads, Summary: fmt.Sprintf("%s %s in %s", names(threads), verb, loop),
			Evidence: append([]string{fmt.Sprintf("%s was in that method at all %d looks over %.1f s, never rested, and got %s of a processor:",
				name(threads[0]), len(s.History)+1, s.window().Seconds(), percent(min(1, s.cpuUsed(threads[0]).Seconds()/s.window().Seconds())))},
				trace(where[loop])...),
			Next: []string{stackCommand("--locals --count 3", threads...), "threads TARGET --sort cpu"},
		})
	}
	return findings
}

// loopOf returns the frames that some stacks of a thread share, or nil if the thread does much above them.
func loopOf(stacks [][]runtime.Frame) []runtime.Frame {
	shared := stacks[0]
	for _, stack := range stacks[1:] {
		depth := 0
		for depth < min(len(shared), len(stack)) {
			a, b := shared[len(shared)-1-depth], stack[len(stack)-1-depth]
			if a.Class != b.Class || a.Method != b.Method {
				break
			}
			// The same method at another call is still shared, but nothing above it is.
			if depth++; a.BCI != b.BCI {
				break
			}
		}
		shared = shared[len(shared)-depth:]
	}
	busyAbove := func(stack []runtime.Frame) bool {
		return len(slices.DeleteFunc(slices.Clone(stack[:len(stack)-len(shared)]), inJDK)) > maxHelperDepth
	}
	if !slices.ContainsFunc(shared, func(f runtime.Frame) bool { return !inJDK(f) }) || slices.ContainsFunc(stacks, busyAbove) {
		return nil
	}
	return shared
}
