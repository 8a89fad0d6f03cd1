package host

import "time"

// OwnCPU is not needed here, where no process is sampled.
func OwnCPU() time.Duration { return 0 }
