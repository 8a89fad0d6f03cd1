package arm64

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/armtest"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestLive(t *testing.T) {
	t.Parallel()
	m := armtest.Boot(t, 25)
	checkHung(t, m)
	p := m.Start(t, "-Xint Hot spin")
	satest.Contains(t, m.Text(t, "sa profile --for 2s "+p.PID), "Hot.")
}

// sysroot is the flag for a kernel core, which on 8 needs the libraries' files.
func sysroot(t *testing.T, m *armtest.Machine) string {
	return "--sysroot=" + filepath.Join(jdktest.Must(jdktest.CacheDir())(t), fmt.Sprint("arm64/jdk", m.Release))
}

// checkHung reads a JVM with the machine's own sa, and then its kernel core with this one.
func checkHung(t *testing.T, m *armtest.Machine) {
	p := m.Start(t, "-Xbatch Hung")
	ourDump, ourHistogram := m.Text(t, "sa stack --all "+p.PID), m.Text(t, "sa histo --live "+p.PID)
	dump, histogram := p.Ask(t)
	armtest.SameDump(t, dump, ourDump)
	sameRows(t, "Hung", histogram, ourHistogram)
	p.Signal(t, "SEGV")
	core := m.Fetch(t, "core")
	satest.Contains(t, satest.Text(t, "verify", core, sysroot(t, m)), "No problems")
	// The C library signs its return addresses. Each thread's frames end at the same two, in clone and the start of a thread.
	threads := satest.JSON[sa.ThreadDump](t, "stack", "--mixed", core, sysroot(t, m)).Threads
	bottom := func(thread sa.ThreadStack) sa.Frame { return thread.Frames[len(thread.Frames)-1] }
	for _, thread := range threads {
		if last := bottom(thread); last.Function == nil || !strings.Contains(last.Library, "libc.so") || last.Offset != bottom(threads[0]).Offset {
			t.Errorf("the stack of %s ends in %v", thread.Name, last)
		}
	}
	// The JVM ends in abort, and only the signal frame has the first signal.
	death := satest.JSON[sa.Diagnosis](t, "diagnose", core, sysroot(t, m)).Death
	if death == nil || death.Signal != "SIGSEGV" || death.Registers["pc"] != death.Frames[0].Address || death.Registers["x30"] == 0 {
		t.Errorf("it died of %+v", death)
	}
	if !slices.ContainsFunc(threads, func(thread sa.ThreadStack) bool { return thread.Name == "audit" }) {
		t.Error("the program's own threads are missing")
	}
}
