package analysis

import (
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/sa/runtime"
)

const (
	// idleCPU is more than a waiting thread uses for being stopped and woken while it is watched.
	idleCPU = 3 * time.Millisecond
	// This many threads must wait behind one. In one moment of a healthy JVM, a few may wait behind one that is running.
	minWaiters          = 2
	minWaitersIfPassing = 16
)

// stillBehind reports whether a thread has waited behind the same one for as long as it was watched.
func (s *Subject) stillBehind(t thread) bool {
	owner := s.waits().owner(t)
	return owner != nil && s.cpuUsed(t) < idleCPU && s.always(func(sample *Sample) bool { return sample.owners[t.ID] == owner.ID })
}

// contention finds the threads that others wait behind, and that wait for no thread themselves.
func (s *Subject) contention(known []Finding) []Finding {
	if has(known, SafepointStall) || has(known, GCThrash) {
		return nil
	}
	var findings []Finding
	g := s.waits()
	for _, root := range s.threads() {
		if len(g.behind[root]) == 0 || g.of[root] != nil || explains(known, root) || takesTurns(s.frames(root)) {
			continue
		}
		waiters := slices.DeleteFunc(g.heldUpBy(root), func(t thread) bool {
			return !g.of[t].forLock() && g.of[t].need != needsClass || !s.stillBehind(t)
		})
		peer := s.peerOf(root)
		passing := !s.watched() && root.Status.State() != runtime.StateWaiting && !isTimed(root) && peer == nil
		if len(waiters) < minWaiters || passing && len(waiters) < minWaitersIfPassing {
			continue
		}
		first := waiters[0]
		f := Finding{
			Kind: Contention, Severity: Warning, Threads: append([]thread{root}, waiters...),
			Summary: fmt.Sprintf("%s wait behind %s, which %s", count(len(waiters), "thread"), name(root), doing(root, peer)),
			Evidence: slices.Concat(
				[]string{name(root) + " is:"}, trace(s.frames(root)),
				[]string{name(first) + " " + g.of[first].phrase(g.owner(first)), "  " + place(s.frames(first))},
				[]string{"Also waiting: " + names(waiters[1:]) + "."},
			),
			Next: []string{stackCommand("--locals --thread-locals", root)},
		}
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return len(b.Threads) - len(a.Threads) })
	return findings
}

// takesTurns knows the servers whose idle threads queue up to be the one that accepts or selects.
func takesTurns(frames []runtime.Frame) bool {
	return slices.ContainsFunc(frames, func(f runtime.Frame) bool {
		return hasAnyPrefix(f.Class, "sun.nio.ch.", "java.net.") && (f.Method == "accept" || f.Method == "select")
	})
}

func doing(t thread, p *peer) string {
	switch {
	case p != nil:
		return "waits for " + p.name
	case t.Status.Reason() == "sleeping":
		return "is sleeping"
	case t.Status.State() != runtime.StateRunnable:
		return "is waiting"
	case t.Mode == "in native":
		return "is in native code"
	}
	return "is running"
}
