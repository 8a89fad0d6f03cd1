package sampling

import (
	"maps"
	"slices"
	"time"
)

// Cost is what sampling took from the JVM.
type Cost struct {
	// Stops counts the times that one thread was stopped, and Stopped is the sum of them.
	Stops   int           `json:"stops"`
	Stopped time.Duration `json:"stoppedNanos"`
	// P99 is the length that 99 of 100 stops kept within.
	P99     time.Duration `json:"p99Nanos"`
	Longest time.Duration `json:"longestNanos"`
	// CPU is the time that the sampler itself ran, for which it may have competed with the JVM.
	CPU time.Duration `json:"cpuNanos"`
}

// stopLengths counts stops by their length, to the next step.
type stopLengths map[time.Duration]int

const lengthStep = 10 * time.Microsecond

func (s stopLengths) add(cost *Cost, held time.Duration) {
	cost.Stops++
	cost.Stopped += held
	cost.Longest = max(cost.Longest, held)
	s[held.Truncate(lengthStep)+lengthStep]++
}

func (s stopLengths) p99(cost Cost) time.Duration {
	within := 0
	for _, length := range slices.Sorted(maps.Keys(s)) {
		if within += s[length]; within*100 >= cost.Stops*99 {
			return min(length, cost.Longest)
		}
	}
	return 0
}
