package sa

import (
	"context"
	"fmt"
	"io"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// Replay writes the replay file of the compilation in progress. Of several, it
// takes the one on the thread that crashed, or else the first.
func (j *JVM) Replay(ctx context.Context, w io.Writer) (*Written, error) {
	if j.file != nil {
		return nil, j.lacks("the JVM's memory")
	}
	written := &Written{}
	var text []byte
	err := j.examine(ctx, &written.Partial, func(m *moment) error {
		compiler, task, err := m.busyCompiler()
		if err != nil {
			return err
		}
		if text, err = compiler.ReplayFile(); err != nil {
			return fmt.Errorf("%s is compiling %s::%s, but %w", compiler.Name, task.Class, task.Method, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	n, err := w.Write(text)
	written.Bytes = int64(n)
	return whole(written, err)
}

func (m *moment) busyCompiler() (chosen runtime.CompilerThread, task *runtime.CompileTask, err error) {
	threads, err := m.vm.JavaThreads()
	m.gap("some threads", err)
	for _, thread := range threads {
		compiler, ok := thread.(runtime.CompilerThread)
		if !ok {
			continue
		}
		current, err := compiler.Task()
		m.gap(compiler.Name, err)
		// A core lists first the thread that got the signal.
		if current != nil && (task == nil || compiler.OS == &m.stop.Threads[0]) {
			chosen, task = compiler, current
		}
	}
	if task == nil {
		return chosen, nil, debugger.Errorf(debugger.NotFound, "no compilation is in progress")
	}
	return chosen, task, nil
}
