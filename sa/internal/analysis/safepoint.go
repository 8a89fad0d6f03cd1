package analysis

import (
	"fmt"
	"slices"

	"example.com/jvmsa/sa/runtime"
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

func (s *Subject) safepointStall(known []Finding) []Finding {
	now := s.safepoint()
	if !now.pending || has(known, Crash) || !s.always(func(sample *Sample) bool { return sample.safepoint == now }) {
		return nil
	}
	holders, stopped := s.atSafepoint()
	if len(holders) == 0 {
		holders = slices.DeleteFunc(slices.Clone(s.threads()), func(t thread) bool { return t.Mode != "in vm" })
	}
	if len(holders) == 0 {
		return nil
	}
	culprit := holders[0]
	if culprit.Mounted != nil {
		culprit = culprit.Mounted
	}
	frames := s.frames(culprit)
	f := Finding{
		Kind: SafepointStall, Severity: criticalIf(s.watched()), Threads: holders,
		Summary:  fmt.Sprintf("the VM is stopping all threads for a safepoint, and %s has not stopped", names(holders)),
		Evidence: append([]string{name(culprit) + " runs on:"}, trace(frames, maxFrames)...),
		Next:     []string{stackCommand("--mixed", holders...)},
	}
	if s.watched() {
		f.Evidence = append(f.Evidence, fmt.Sprintf("The same safepoint has been pending for at least %.1f s.", s.window().Seconds()))
	} else {
		f.Evidence = append(f.Evidence, "One moment does not say for how long.")
	}
	if len(stopped) > 0 {
		f.Evidence = append(f.Evidence, "Stopped meanwhile: "+names(stopped)+".")
	}
	if len(frames) > 0 && (frames[0].Kind == runtime.Compiled || frames[0].Kind == runtime.Inlined) {
		f.Evidence = append(f.Evidence, "A compiled loop over an int may have no safepoint check; -XX:+UseCountedLoopSafepoints adds one.")
	}
	return []Finding{f}
}
