package analysis

import (
	"cmp"
	"time"

	"example.com/jvmsa/sa/runtime"
)

func (s *Subject) readCounters() map[string]runtime.Counter {
	list, _ := runtime.Counters(s.model.DB) // the VM may keep none
	counters := make(map[string]runtime.Counter, len(list))
	for _, counter := range list {
		counters[counter.Name] = counter
	}
	return counters
}

// counter returns 0 for one that the VM does not keep.
func (s *Subject) counter(name string) int64 {
	if value := s.counters()[name].Value; value != nil {
		return *value
	}
	return 0
}

// hasCounters is false for a VM that keeps none, and for a core that leaves their file out.
func (s *Subject) hasCounters() bool { return s.counter("sun.os.hrt.frequency") > 0 }

// ticks reads a counter of time.
func (s *Subject) ticks(name string) time.Duration {
	return time.Duration(float64(s.counter(name)) / float64(max(s.counter("sun.os.hrt.frequency"), 1)) * float64(time.Second))
}

// uptime prefers the VM's own clock, which the newest do not keep. A core's time is only that of its file.
func (s *Subject) uptime() time.Duration {
	return cmp.Or(s.ticks("sun.os.hrt.ticks"), s.target.Time().Sub(time.UnixMilli(s.counter("sun.rt.createVmBeginTime"))))
}

// uptimeIsExact is false where uptime rests on the time of a core's file, which is written slowly and may be a copy.
func (s *Subject) uptimeIsExact() bool {
	return s.counter("sun.os.hrt.ticks") > 0 || s.hasCounters() && s.Kernel != nil
}
