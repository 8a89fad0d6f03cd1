package sa

import (
	"context"
	"strings"
	"time"

	"example.com/jvmsa/sa/runtime"
)

// StackOptions say which threads to dump, and what to add.
type StackOptions struct {
	Selection
	// Locks lists each thread's java.util.concurrent locks, which takes a scan of the heap.
	Locks bool
}

// A Frame is one call on a stack.
type Frame struct {
	runtime.Frame
}

// A ThreadStack is a thread with its frames.
type ThreadStack struct {
	Thread
	// Frames are innermost first.
	Frames []Frame `json:"frames"`
	// MountedFrames are those of the virtual thread that this one is carrying.
	MountedFrames []Frame `json:"mountedFrames,omitempty"`
	// Synchronizers are the java.util.concurrent locks that it owns, if they were asked for.
	Synchronizers []runtime.Object `json:"synchronizers,omitzero"`
	LastJavaSP    Address          `json:"lastJavaSP,omitempty"`
}

// A ThreadDump is the result of Stack.
type ThreadDump struct {
	Time time.Time `json:"time"`
	// VM is as in "OpenJDK 64-Bit Server VM (25.0.2+10 mixed mode, sharing)".
	VM string `json:"vm"`
	// Feature is the JDK's release, such as 8 or 25.
	Feature   int           `json:"feature"`
	Threads   []ThreadStack `json:"threads"`
	Deadlocks []Deadlock    `json:"deadlocks"`
	// JNI is nil where the handles could not be counted.
	JNI *runtime.HandleCounts `json:"jni,omitempty"`
	Partial
}

// Stack takes a thread dump. Its deadlocks are among all threads, selected or not.
func (j *JVM) Stack(ctx context.Context, options StackOptions) (*ThreadDump, error) {
	dump := &ThreadDump{Feature: j.version.Feature}
	err := j.examine(ctx, &dump.Partial, func(m *moment) error { return j.dumpThreads(m, options, dump) })
	if err != nil {
		return nil, err
	}
	stats := j.target.ThreadStats()
	for i := range dump.Threads {
		dump.Threads[i].addStats(stats)
	}
	return dump, nil
}

func (j *JVM) dumpThreads(m *moment, options StackOptions, dump *ThreadDump) error {
	dump.Time = j.target.Time()
	err := m.eachThread(options.Selection, func(summary Thread, thread runtime.Thread) {
		stack := ThreadStack{Thread: summary}
		if java := thread.Java(); java != nil {
			stack.Frames = m.framesOf(java, &stack.Thread)
			if java.Mounted != nil {
				stack.MountedFrames = m.framesOf(java.Mounted, &stack.Thread)
			}
			if !java.Virtual {
				stack.LastJavaSP = java.LastJavaSP()
			}
		}
		dump.Threads = append(dump.Threads, stack)
	})
	if err != nil {
		return err
	}
	dump.Deadlocks = m.deadlocks()
	// The rest only adorns the dump, which is whole without it.
	properties, _ := m.vm.Properties()
	dump.VM = j.version.Name + " (" + strings.TrimSpace(j.version.Release+" "+properties["java.vm.info"]) + ")"
	if counts, err := m.vm.CountHandles(); err == nil {
		dump.JNI = &counts
	}
	if options.Locks {
		j.addSynchronizers(m, dump.Threads)
	}
	return nil
}

func (m *moment) framesOf(thread *runtime.JavaThread, summary *Thread) []Frame {
	java, err := thread.Frames()
	m.threadGap(summary, err)
	frames := make([]Frame, len(java))
	for i, frame := range java {
		frames[i].Frame = frame
	}
	return frames
}
