package dump

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa/debugger"
)

func TestUnwinderOutlivesAStop(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 17).Start(t, "Deadlock")
	target := jdktest.Must(debugger.OpenProcess(p.PID))(t)
	defer target.Close()
	first := jdktest.Must(target.Stop(t.Context(), 0))(t)
	unwinder := jdktest.Must(debugger.NewUnwinder(target, first.Memory(t.Context())))(t)
	defer unwinder.Close()
	unwinder.NoSource = true
	unwinder.Prepare()
	first.Resume()

	second := jdktest.Must(target.Stop(t.Context(), 0))(t)
	defer second.Resume()
	jdktest.Check(t, unwinder.MoveTo(second.Memory(t.Context())))
	// The launcher's thread waits in libc, which has no frame pointers to fall back on.
	var calls []string
	for _, frame := range jdktest.Must(unwinder.Unwind(*second.Threads[0].Registers))(t) {
		calls = append(calls, frame.Symbol)
	}
	satest.Contains(t, strings.Join(calls, " "), "JLI_Launch", "__libc_start_main")
}
