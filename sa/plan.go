package sa

import (
	"cmp"
	"fmt"
	goruntime "runtime"
	"time"

	"example.com/jvmsa/sa/debugger"
)

// A Way is how a live target is read.
type Way string

// The ways.
const (
	// InPlace keeps the target stopped until the work is done.
	InPlace Way = "in-place"
	// CopyInMemory and CopyOnDisk keep it stopped only while it is copied.
	CopyInMemory Way = "copy-in-memory"
	CopyOnDisk   Way = "copy-on-disk"
)

// A Plan says how a call will read a live target.
type Plan struct {
	Way Way
	// Pause is an estimate. For InPlace it is that of a heap of small objects, which is the slowest kind.
	Pause time.Duration
	// Bytes is how much will be read.
	Bytes int64
	// NoRoom says why the copy is not made in memory. It is nil if there was room, or no need.
	NoRoom error
}

// A job is a kind of work, with what it takes to choose a way for it.
type job struct {
	// scans is set for one pass over the objects, marks for following references, and graphs for numbering those too.
	scans, marks, graphs bool
	// memoryShare is the memory that the work takes, over the bytes in the heap.
	memoryShare    float64
	virtualThreads int
	// writes means that the work may have to wait for its output, and so must have a copy.
	writes     bool
	scratchDir string
}

// markingShare is a bit for each word of the heap, with their counts and the objects that are yet to be traced.
const markingShare = 1.0 / 32

var (
	scanning = job{scans: true}
	marking  = job{marks: true, memoryShare: markingShare}
	owning   = job{graphs: true, memoryShare: 0.5}
	graphing = job{graphs: true, memoryShare: 1}
)

// listing is the job of going through the objects, or the live ones.
func listing(onlyLive bool) job {
	if onlyLive {
		return marking
	}
	return scanning
}

// The speeds that plans assume, in bytes a second. docs/figures.md has the measurements.
const (
	copySpeedPerCore = 3e9
	scanSpeedPerCore = 1.2e9
	diskSpeed        = 0.8e9
	markingSpeed     = 0.3e9
	graphingSpeed    = 0.1e9
	// usefulCores is where more of them stop making a copy quicker.
	usefulCores = 4

	timePerVirtualThread   = 10 * time.Microsecond
	memoryPerVirtualThread = 100
	// mostMemoryForThreads is more than anyone expects a thread dump to take.
	mostMemoryForThreads = 256 << 20
	// timeForRoots is what it takes to read the classes and stacks of a small program.
	timeForRoots = 30 * time.Millisecond
	// baseMemory is for those, and for buffers.
	baseMemory = 48 << 20
)

type targetSize struct {
	// heap counts the bytes in use there, and copy those that a copy would have.
	heap, copy int64
	parsable   bool
}

func cores() float64 { return float64(min(goruntime.GOMAXPROCS(0), usefulCores)) }

// isOnePass reports whether the job reads each byte of the heap once, as a copy would have to.
func (w job) isOnePass(size targetSize) bool { return w.scans && size.parsable }

func (w job) inPlace(size targetSize) Plan {
	pause := time.Duration(w.virtualThreads) * timePerVirtualThread
	switch {
	case w.isOnePass(size):
		pause += timeFor(size.heap, scanSpeedPerCore*cores())
	case w.graphs:
		pause += timeForRoots + timeFor(size.heap, graphingSpeed)
	case w.marks || w.scans:
		pause += timeForRoots + timeFor(size.heap, markingSpeed)
	}
	return Plan{Way: InPlace, Pause: pause, Bytes: size.heap}
}

// plan chooses the way with the shortest pause, of those that there is room for. It asks about the disk only if it must.
func (w job) plan(size targetSize, memory debugger.Room, disk func() (debugger.Room, error)) (Plan, error) {
	inPlace := w.inPlace(size)
	inMemory := Plan{Way: CopyInMemory, Pause: timeFor(size.copy, copySpeedPerCore*cores()), Bytes: size.copy}
	if !w.writes && inPlace.Pause <= inMemory.Pause {
		return inPlace, nil
	}
	working := baseMemory + int64(w.memoryShare*float64(size.heap)) + int64(w.virtualThreads)*memoryPerVirtualThread
	noRoom := memory.Fit(size.copy+working, "working on a copy")
	onDisk := Plan{Way: CopyOnDisk, Pause: timeFor(size.copy, diskSpeed), Bytes: size.copy, NoRoom: noRoom}
	noDisk := func() error {
		room, err := disk()
		return cmp.Or(err, room.Fit(size.copy+baseMemory, "a copy in a file"))
	}
	if noRoom == nil {
		// A file's pages are nearly as quick to fill while memory has room for them, and the kernel can take them back.
		if w.virtualThreads > 0 && size.copy > mostMemoryForThreads && noDisk() == nil {
			onDisk.Pause = inMemory.Pause * 3 / 2
			return onDisk, nil
		}
		return inMemory, nil
	}
	if w.writes {
		if err := noDisk(); err != nil {
			return Plan{}, fmt.Errorf("%w; %w", noRoom, err)
		}
		return onDisk, nil
	}
	// Work that jumps about the whole heap would thrash on a copy that does not fit in memory.
	if w.virtualThreads > 0 && onDisk.Pause < inPlace.Pause && noDisk() == nil {
		return onDisk, nil
	}
	inPlace.NoRoom = noRoom
	return inPlace, nil
}

func timeFor(bytes int64, perSecond float64) time.Duration {
	return time.Duration(float64(bytes) / perSecond * float64(time.Second))
}
