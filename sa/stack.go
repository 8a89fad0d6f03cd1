package sa

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/runtime"
)

// StackOptions say which threads to dump, and what to add.
type StackOptions struct {
	Selection
	// Locks lists each thread's java.util.concurrent locks, which takes a scan of the heap.
	Locks bool
	// Mixed adds the C and C++ frames, Locals each frame's variables, and ThreadLocals each thread's.
	Mixed, Locals, ThreadLocals bool
	// Group fills in the dump's Groups. Waits, like Group, fills in what each thread WaitsFor.
	Group, Waits bool
	// PerGroup, with Group, keeps in Threads only the first so many of each group, unless it is 0.
	// The frames of a million virtual threads would take gigabytes.
	PerGroup int
	// Count, if over 1, takes that many dumps of a running target, Interval apart.
	Count    int
	Interval time.Duration

	unwinder *debugger.Unwinder
	waits    *waitReader
	history  *history
}

// A Frame is one call on a stack.
type Frame struct {
	runtime.Frame
	Locals []runtime.Variable `json:"locals,omitempty"`
}

// A ThreadStack is a thread with its frames.
type ThreadStack struct {
	Thread
	// Frames are innermost first.
	Frames []Frame `json:"frames"`
	// MountedFrames are those of the virtual thread that this one is carrying.
	MountedFrames []Frame `json:"mountedFrames,omitempty"`
	// Synchronizers are the java.util.concurrent locks that it owns, if they were asked for.
	Synchronizers []runtime.Object   `json:"synchronizers,omitzero"`
	LastJavaSP    Address            `json:"lastJavaSP,omitempty"`
	ThreadLocals  []runtime.Variable `json:"threadLocals,omitempty"`
	// Unmoved and CPUSinceFirst are set in the last of several dumps.
	Unmoved       bool          `json:"unmoved,omitempty"`
	CPUSinceFirst time.Duration `json:"cpuSinceFirstNanos,omitempty"`
}

// A ThreadDump is the result of Stack.
type ThreadDump struct {
	Time time.Time `json:"time"`
	// VM is as in "OpenJDK 64-Bit Server VM (25.0.2+10 mixed mode, sharing)".
	VM string `json:"vm"`
	// Feature is the JDK's release, such as 8 or 25.
	Feature int `json:"feature"`
	// IgnoresPriorities is HotSpot's default, under which its own dump has 0 for each thread's nice value.
	IgnoresPriorities bool          `json:"-"`
	Threads           []ThreadStack `json:"threads"`
	Deadlocks         []Deadlock    `json:"deadlocks"`
	// JNI is nil where the handles could not be counted.
	JNI    *runtime.HandleCounts `json:"jni,omitempty"`
	Groups []StackGroup          `json:"groups,omitempty"`
	// Earlier are the dumps before this one, oldest first.
	Earlier []*ThreadDump `json:"earlier,omitempty"`
	Partial
}

// Stack takes a thread dump. Its deadlocks are among all threads, selected or not.
func (j *JVM) Stack(ctx context.Context, options StackOptions) (_ *ThreadDump, err error) {
	if j.file != nil {
		return fromFile(j, "stacks", func(s stackSource) (*ThreadDump, error) { return s.stack(ctx, options) })
	}
	defer contain(&err)()
	if options.Count > 1 && !j.moving() {
		return nil, debugger.Errorf(debugger.Usage, "several dumps would all be the same, since this JVM is not running")
	}
	if options.Mixed {
		if options.unwinder, err = j.newUnwinder(ctx); err != nil {
			return nil, err
		}
		defer options.unwinder.Close()
	}
	if options.Count > 1 {
		options.history = newHistory(options.Count)
	}
	var earlier []*ThreadDump
	for {
		dump, err := j.oneDump(ctx, options)
		if err != nil {
			return nil, err
		}
		if len(earlier)+1 >= options.Count {
			dump.follow(earlier)
			return dump, nil
		}
		earlier = append(earlier, dump)
		if err := sleep(ctx, options.Interval); err != nil {
			return nil, err
		}
	}
}

func (j *JVM) oneDump(ctx context.Context, options StackOptions) (*ThreadDump, error) {
	dump := &ThreadDump{Feature: j.version.Feature}
	if options.Group || options.Waits {
		options.waits = j.newWaitReader()
	}
	// With thousands of threads these take a while, so they are read meanwhile.
	read := make(chan map[debugger.ThreadID]debugger.ThreadStat, 1)
	go func() { read <- j.target.ThreadStats() }()
	var err error
	dumpThreads := func(m *moment) error { return j.dumpThreads(m, options, dump) }
	if options.Locks {
		err = j.examineFor(ctx, &dump.Partial, scanning, dumpThreads)
	} else {
		err = j.examineBriefly(ctx, &dump.Partial, dumpThreads)
	}
	stats := <-read
	if err != nil {
		return nil, err
	}
	options.waits.finish()
	for i := range dump.Threads {
		dump.Threads[i].addStats(stats)
	}
	return dump, nil
}

func (j *JVM) dumpThreads(m *moment, options StackOptions, dump *ThreadDump) error {
	if err := m.allowVirtualThreads(); err != nil {
		return err
	}
	// It comes first, since it may find that the dump has to be made from a copy.
	var locks []heap.Header
	if options.Locks {
		var err error
		if locks, err = j.instances(m, search{matches: extending(ownable)}); m.refused != nil {
			return err
		}
		m.gap("the locks that threads own", err)
	}
	dump.Time = j.target.Time()
	if options.unwinder != nil {
		if err := options.unwinder.MoveTo(m.db.Memory()); err != nil {
			return err
		}
	}
	if err := m.roomForStacks(options); err != nil {
		return err
	}
	reader, groups := stackReader{m, options}, newGrouper()
	err := m.eachThread(options.Selection, func(summary Thread, thread runtime.Thread) {
		summary.WaitsFor = options.waits.of(m, thread)
		stack := reader.stackOf(summary, thread)
		stack.Unmoved = options.history.unmoved(&stack)
		if options.Group {
			if count := groups.add(&stack); options.PerGroup > 0 && count > options.PerGroup {
				return
			}
		}
		dump.Threads = append(dump.Threads, stack)
	})
	if err != nil {
		return err
	}
	if options.Group {
		dump.Groups = groups.largestFirst()
	}
	dump.Deadlocks = m.deadlocks()
	// The rest only adorns the dump, which is whole without it.
	properties, _ := m.vm.Properties()
	dump.VM = j.version.Name + " (" + strings.TrimSpace(j.version.Release+" "+properties["java.vm.info"]) + ")"
	policy, _ := m.db.SizeFlag("ThreadPriorityPolicy")
	dump.IgnoresPriorities = int32(policy) == 0 // in newer VMs it is an int
	if counts, err := m.vm.CountHandles(); err == nil {
		dump.JNI = &counts
	}
	if options.Locks {
		addSynchronizers(locks, dump.Threads)
	}
	return nil
}

// roomForStacks refuses at once to keep more stacks than memory holds.
func (m *moment) roomForStacks(options StackOptions) error {
	const bytesPerStack, negligible = 8 << 10, 1000
	keepsAll := options.Virtual && options.Name == nil && len(options.IDs)+len(options.NIDs)+len(options.States) == 0
	if !keepsAll || options.Group && options.PerGroup > 0 {
		return nil
	}
	count := m.vm.EstimateVirtualThreads()
	if count <= negligible {
		return nil
	}
	return debugger.MemoryRoom().Fit(int64(count)*bytesPerStack,
		fmt.Sprintf("keeping the stack of each of %d virtual threads", count))
}

// A stackReader reads stacks with what the options add to them.
type stackReader struct {
	*moment
	StackOptions
}

func (r stackReader) stackOf(summary Thread, thread runtime.Thread) ThreadStack {
	stack := ThreadStack{Thread: summary}
	java := thread.Java()
	if java == nil {
		if r.unwinder != nil {
			frames, err := runtime.NativeFrames(r.unwinder, thread.Common().OS)
			r.threadGap(&stack.Thread, err)
			stack.Frames = plainFrames(frames)
		}
		return stack
	}
	stack.Frames = r.frames(java, &stack.Thread)
	if java.Mounted != nil {
		stack.MountedFrames = r.frames(java.Mounted, &stack.Thread)
	}
	if !java.Virtual {
		stack.LastJavaSP = java.LastJavaSP()
	}
	if r.ThreadLocals {
		var err error
		stack.ThreadLocals, err = java.ThreadLocals()
		r.threadGap(&stack.Thread, err)
	}
	return stack
}

func (r stackReader) frames(thread *runtime.JavaThread, summary *Thread) []Frame {
	read := thread.Frames
	if r.unwinder != nil {
		read = func() ([]runtime.Frame, error) { return thread.MixedFrames(r.unwinder) }
	}
	walked, err := read()
	r.threadGap(summary, err)
	frames := plainFrames(walked)
	for i := 0; i < len(frames) && r.Locals; i++ {
		frames[i].Locals, err = frames[i].Variables()
		r.threadGap(summary, err)
	}
	return frames
}

func (m *moment) framesOf(thread *runtime.JavaThread, summary *Thread) []Frame {
	return stackReader{moment: m}.frames(thread, summary)
}

func plainFrames(walked []runtime.Frame) []Frame {
	frames := make([]Frame, len(walked))
	for i, frame := range walked {
		frames[i].Frame = frame
	}
	return frames
}
