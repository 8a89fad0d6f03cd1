package sa

import (
	"context"
	"io"

	"example.com/jvmsa/sa/internal/hprof"
)

// HeapDumpOptions are all optional.
type HeapDumpOptions struct {
	// Live leaves out what a full collection would free.
	Live bool
	// Redact writes zeros for all primitive values, and so for the characters of all strings.
	Redact bool
	// ScratchDir holds the copy of a live target, if memory has no room for it. The default is os.TempDir.
	ScratchDir string
}

// HeapDump writes the heap as HPROF 1.0.2. A live target runs again before the first byte is written to w.
func (j *JVM) HeapDump(ctx context.Context, w io.Writer, options HeapDumpOptions) (*Written, error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	written, work := &Written{}, job{writes: true, memoryShare: markingShare, scratchDir: options.ScratchDir}
	return whole(written, j.examineFor(ctx, &written.Partial, work, func(m *moment) error {
		objects, err := j.objects(m, options.Live)
		if err != nil {
			return err
		}
		dump := hprof.Dump{
			Model: m.model, Objects: objects, Roots: m.roots(), Time: j.target.Time(),
			Redact: options.Redact, Progress: j.progress("writing objects"),
		}
		platform, _ := m.vm.JavaThreads() // the roots have the gap
		for _, t := range platform {
			dump.Threads = append(dump.Threads, t.Java())
		}
		virtual, err := m.vm.VirtualThreads()
		m.gap("some virtual threads", err)
		dump.Threads = append(dump.Threads, virtual...)
		outcome, err := dump.Write(w)
		for _, gap := range outcome.Gaps {
			m.Gaps = append(m.Gaps, gap.Error())
		}
		m.noteSkipped(objects)
		written.Bytes = outcome.Bytes
		return err
	}))
}
