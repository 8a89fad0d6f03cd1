package debugger

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dormantAfter is how long a thread must go without running before each poll stops asking after it.
const dormantAfter = 10 * time.Second

// A Sampler follows the threads of a process, and copies single ones as they run. It never stops one that sleeps.
// Between its calls the process is not traced. It is for one goroutine at a time.
type Sampler struct {
	process *process
	threads map[ThreadID]*Activity
	// listed are in ascending order of id, and awake are those of them that are not dormant.
	listed, awake []*Activity
	// unexplained is the process's time that no listed thread accounts for: that of the threads which have ended.
	unexplained time.Duration
	lastTotal   time.Duration
	shown       showing
}

// An Activity is what the scheduler has counted for a thread, as of the last poll.
type Activity struct {
	// InnerID is the thread's id in its own pid namespace.
	ID, InnerID ThreadID
	Name        string
	// Running is also true of a thread that waits for a processor.
	Running bool
	// CPU is the time that it has run, and Queued the time that it has waited to.
	CPU, Queued time.Duration
	// Turns counts the times that it was given a processor. While that stays the same, a sleeper has not moved.
	Turns int64

	// schedstat is kept open while the thread is awake.
	schedstat *os.File
	lastRan   time.Time
}

// NewSampler fails for a core.
func NewSampler(target Target) (*Sampler, error) {
	p, live := target.(*process)
	if !live {
		return nil, Errorf(Usage, "a core is one moment, and this needs a running JVM")
	}
	s := &Sampler{process: p, threads: map[ThreadID]*Activity{}}
	s.Show(s.newSample(0))
	return s, nil
}

// Close frees the files that it keeps open.
func (s *Sampler) Close() {
	for _, a := range s.listed {
		a.rest()
	}
}

// CPU is the time that the whole process has run.
func (s *Sampler) CPU() time.Duration { return processClock(s.process.pid) }

// Memory reads whichever sample is being shown.
func (s *Sampler) Memory(ctx context.Context) *Memory { return &Memory{ctx: ctx, source: &s.shown} }

// Show turns Memory to a sample, or for nil to the process as it is now.
func (s *Sampler) Show(sample *Sample) {
	if sample == nil {
		sample = s.newSample(0)
	}
	s.shown.Sample = sample
}

// Poll brings each thread's Activity up to date. The result holds until the next call.
// Hundreds of threads may never run, so it reads them all only when the process's clock shows that some other has.
func (s *Sampler) Poll() ([]*Activity, error) {
	now, total := time.Now(), s.CPU()
	// A zombie's clock and files can still be read, so nothing else tells it from a process that is idle.
	if total == s.lastTotal && !s.process.exists() {
		return nil, s.process.exited()
	}
	s.lastTotal = total
	whole := len(s.listed) > 0 && total > 0
	for _, a := range s.awake {
		whole = s.update(a, now) && whole
	}
	if !whole || total-s.accounted() > s.unexplained {
		if err := s.relist(now); err != nil {
			return nil, err
		}
		s.unexplained = total - s.accounted()
	}
	s.awake = s.awake[:0]
	for _, a := range s.listed {
		if now.Sub(a.lastRan) < dormantAfter {
			s.awake = append(s.awake, a)
		} else {
			a.rest()
		}
	}
	return s.listed, nil
}

func (s *Sampler) accounted() (total time.Duration) {
	for _, a := range s.listed {
		total += a.CPU
	}
	return total
}

func (s *Sampler) relist(now time.Time) error {
	if !s.process.exists() {
		return s.process.exited()
	}
	ids, err := s.process.threadIDs()
	if err != nil {
		return err
	}
	before := s.threads
	s.threads = make(map[ThreadID]*Activity, len(ids))
	for _, id := range ids {
		a := before[id]
		if a == nil {
			a = s.meet(id)
		}
		if a.lastRan.Equal(now) || s.update(a, now) {
			s.threads[id] = a
			delete(before, id)
		}
	}
	for _, ended := range before {
		ended.rest()
	}
	s.listed = slices.SortedFunc(maps.Values(s.threads), func(a, b *Activity) int { return int(a.ID - b.ID) })
	return nil
}

func (s *Sampler) meet(id ThreadID) *Activity {
	status := fileText(s.process.threadPath(id, "status"))
	a := &Activity{ID: id, InnerID: id, Name: valueOf("Name", status)}
	if ids := strings.Fields(valueOf("NSpid", status)); len(ids) > 1 {
		inner, _ := strconv.Atoi(ids[len(ids)-1])
		a.InnerID = ThreadID(inner)
	}
	return a
}

// update returns false for a thread that has ended.
func (s *Sampler) update(a *Activity, now time.Time) bool {
	before := *a
	counted := s.readCounts(a)
	if counted && a.CPU == before.CPU && a.Turns == before.Turns && !a.Running {
		return true
	}
	stat, err := readStat(s.process.threadPath(a.ID, "stat"))
	if !counted {
		// This kernel counts only ticks, so any thread may have moved.
		a.CPU, a.Turns = stat.CPU, a.Turns+1
	}
	a.Name, a.Running = stat.Name, stat.State == "R"
	if a.Running || before.Turns != 0 {
		a.lastRan = now
	}
	return err == nil
}

// readCounts reads /proc/PID/task/ID/schedstat (Documentation/scheduler/sched-stats.rst), where the kernel has it.
func (s *Sampler) readCounts(a *Activity) bool {
	var text string
	if a.schedstat == nil && !a.lastRan.IsZero() {
		a.schedstat, _ = os.Open(s.process.threadPath(a.ID, "schedstat")) // there may be no descriptor to spare
	}
	if a.schedstat == nil {
		text, _ = readSmallFile(s.process.threadPath(a.ID, "schedstat"))
	} else {
		text = rereadSmallFile(a.schedstat)
	}
	counts := strings.Fields(text)
	if len(counts) < 3 || counts[2] == "0" {
		return false
	}
	a.CPU = time.Duration(cgroupNumber(counts, 0))
	a.Queued = time.Duration(cgroupNumber(counts, 1))
	a.Turns = cgroupNumber(counts, 2)
	return true
}

func (a *Activity) rest() {
	if a.schedstat != nil {
		a.schedstat.Close()
	}
	a.schedstat, a.lastRan = nil, time.Time{}
}

// hasMoved reports whether a thread has been given a processor since the last poll.
func (s *Sampler) hasMoved(a *Activity) bool {
	later := *a
	counted := s.readCounts(&later)
	a.schedstat = later.schedstat
	return counted && later.Turns != a.Turns
}

// Peek is Catch for a thread that sleeps, which it leaves asleep. It returns nil if the thread has run meanwhile.
func (s *Sampler) Peek(a *Activity, keep func(*Sample)) *Sample {
	sample := s.newSample(a.ID)
	s.Show(sample)
	keep(sample)
	if s.hasMoved(a) {
		return nil
	}
	return sample
}

// Glance stands in for a stop. It has the samples of the threads that were running, and reads all else as it comes.
// So it is no single moment, and serves only to tell whether a real stop is worth its cost.
func (s *Sampler) Glance(samples []*Sample) *Stop {
	all, caught := s.newSample(0), map[ThreadID]Thread{}
	for _, sample := range samples {
		all.kept = append(all.kept, sample.kept...)
		caught[sample.ID] = sample.Thread
	}
	stop := &Stop{newSource: func() source { return all }, resume: func() time.Duration { return 0 }}
	for _, a := range s.listed {
		thread, ran := caught[a.ID]
		if !ran {
			thread = Thread{ID: a.ID, callLine: s.process.threadPath(a.ID, "syscall")}
		}
		thread.InnerID = a.InnerID
		stop.Threads = append(stop.Threads, thread)
	}
	return stop
}
