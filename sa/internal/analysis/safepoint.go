package analysis

import (
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// A safepoint is the VM's attempt to stop every thread that runs Java.
type safepoint struct {
	// pending means that the VM has asked, and that some thread has not stopped.
	pending bool
	// number tells one attempt from the next.
	number int64
}

func (s *Subject) safepoint() safepoint {
	const class, synchronizing = "SafepointSynchronize", 1
	if state, known := s.staticInt(4, class, "_state"); known {
		number, _ := s.staticInt(4, class, "_safepoint_counter")
		return safepoint{state == synchronizing, int64(number)}
	}
	// This project's own VM exports its counter, which is odd from the request until the threads run again.
	if own, err := types.Globals[struct {
		Counter int64 `vm:"SafepointSynchronize::_safepoint_counter"`
	}](s.model.DB); err == nil {
		return safepoint{own.Counter%2 == 1 && s.target.Live() && !s.model.Heap.Collecting, own.Counter}
	}
	// Without symbols, the sign is a runnable thread that the VM holds while another runs on.
	holders, stopped := s.atSafepoint()
	return safepoint{s.target.Live() && len(holders) > 0 && len(stopped) > 0, s.counter("sun.rt.safepoints")}
}

// atSafepoint lists the threads that the VM would have to wait for, and those that it has stopped in the midst of Java code.
func (s *Subject) atSafepoint() (holders, stopped []thread) {
	for _, t := range s.threads() {
		switch {
		case t.Mode == "in Java":
			holders = append(holders, t)
		case t.Mode == "blocked" && t.Status.State() == runtime.StateRunnable && s.waits().of[t] == nil:
			if frames := s.frames(t); len(frames) > 0 && frames[0].Method != "waitForReferencePendingList" {
				stopped = append(stopped, t)
			}
		}
	}
	return holders, stopped
}

// minStall is far more than a safepoint takes on a loaded machine.
const minStall = 500 * time.Millisecond

// pendingFor needs the VM's own note of when the safepoint began. Its counters of the time in and out of
// safepoints are no substitute: since JDK 13 they leave out the waits, which add up over a long run.
func (s *Subject) pendingFor() (time.Duration, bool) {
	began, known := s.staticInt(8, "RuntimeService", "_safepoint_timer")
	if !known {
		nanos, noted := s.staticInt(8, "SafepointTracing", "_last_safepoint_begin_time_ns")
		start, started := s.fileStaticInt(8, "initial_time_count")
		began, known = nanos-start, noted && started
	}
	return s.uptime() - time.Duration(began), known && s.uptimeIsExact()
}

func (s *Subject) safepointStall(known []Finding) []Finding {
	now := s.safepoint()
	if !now.pending || has(known, Crash) || !s.always(func(sample *Sample) bool { return sample.safepoint == now }) {
		return nil
	}
	holders, stopped := s.atSafepoint()
	if len(holders) == 0 {
		holders = slices.DeleteFunc(slices.Clone(s.threads()), func(t thread) bool { return t.Mode != "in vm" })
	}
	pending, timed := s.pendingFor()
	roughly := "about"
	if s.watched() && (!timed || pending < s.window()) {
		pending, timed, roughly = s.window(), true, "at least"
	}
	if len(holders) == 0 || timed && pending < minStall {
		return nil
	}
	culprit := holders[0]
	if culprit.Mounted != nil {
		culprit = culprit.Mounted
	}
	frames := s.frames(culprit)
	// The interpreter checks all the time: such a thread only lacks a processor.
	if !s.watched() && culprit.Mode == "in Java" && len(frames) > 0 && frames[0].Kind == runtime.Interpreted {
		return nil
	}
	f := Finding{
		Kind: SafepointStall, Severity: criticalIf(timed), Threads: holders,
		Summary:  fmt.Sprintf("the VM cannot reach a safepoint: it waits for %s to stop", names(holders)),
		Evidence: append([]string{name(culprit) + " runs on:"}, trace(frames)...),
		Next:     []string{stackCommand("--mixed", holders...)},
	}
	if timed {
		f.Evidence = append(f.Evidence, fmt.Sprintf("The safepoint has been pending for %s %.1f s.", roughly, pending.Seconds()))
	} else {
		f.Evidence = append(f.Evidence, "This core does not say for how long the safepoint has been pending.")
	}
	if len(stopped) > 0 {
		f.Evidence = append(f.Evidence, "Stopped meanwhile: "+names(stopped)+".")
	}
	if len(frames) > 0 && (frames[0].Kind == runtime.Compiled || frames[0].Kind == runtime.Inlined) {
		f.Evidence = append(f.Evidence, "A compiled loop over an int may have no safepoint check; -XX:+UseCountedLoopSafepoints adds one.")
	}
	return []Finding{f}
}
