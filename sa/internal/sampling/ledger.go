package sampling

import "time"

// A ledger decides when a thread that can run is sampled, so that its samples follow the time that it really ran.
// The kernel shows one state for a thread that has a processor and for one that waits for it.
type ledger struct {
	// ran and queued are since the profile began.
	ran, queued time.Duration
	// owed is the time that it has run, less an interval for each sample.
	owed time.Duration
	// seenCPU and seenQueued are the kernel's counts at the last entry.
	seenCPU, seenQueued time.Duration
}

// open starts from counts that are not part of the profile.
func (l *ledger) open(cpu, queued time.Duration) { *l = ledger{seenCPU: cpu, seenQueued: queued} }

// enter returns how long the thread has run since the last entry.
func (l *ledger) enter(cpu, queued time.Duration) time.Duration {
	ran := cpu - l.seenCPU
	l.ran += ran
	l.owed += ran
	l.queued += queued - l.seenQueued
	l.seenCPU, l.seenQueued = cpu, queued
	return ran
}

// due is always true of a thread that seldom waits for a processor. To hold it to its
// account would cut off its runs of luck but not its misses, and so count short bursts low.
func (l *ledger) due() bool {
	const seldom = 20
	return l.owed > 0 || l.queued*seldom <= l.ran
}

func (l *ledger) pay(interval time.Duration) { l.owed -= interval }
