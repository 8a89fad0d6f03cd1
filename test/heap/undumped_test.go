package heap

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// undumpedCore returns a kernel core, and what it gives for a page that was never written to.
func undumpedCore(t *testing.T, filter string) (core string, page []byte, err error) {
	t.Helper()
	p := jdktest.Require(t, 25).Start(t, "-XX:+UseG1GC", "Undumped", jdktest.Library(t, "undumped"))
	jdktest.Check(t, os.WriteFile(fmt.Sprintf("/proc/%d/coredump_filter", p.PID), []byte(filter), 0))
	core = p.Abort(t)
	target := jdktest.Must(debugger.OpenCore(t.Context(), core, debugger.Options{}))(t)
	defer target.Close()
	page, err = target.Memory(t.Context()).Bytes(jdktest.Must(debugger.ParseAddress(p.Fact(t, "untouched")))(t), 4096)
	return core, bytes.Clone(page), err
}

func TestUntouchedMemoryIsZerosAndAdvisedMemoryIsLeftOut(t *testing.T) {
	t.Parallel()
	core, page, err := undumpedCore(t, "0x3f")
	if !bytes.Equal(page, make([]byte, 4096)) {
		t.Errorf("the untouched page has %.8x: %v", page, err)
	}
	satest.Run(t, "histo", core).Fails(t, command.PartialAnswer, "left out of the core", "MADV_DONTDUMP")
	satest.Contains(t, satest.Run(t, "inspect", core, "Undumped.secret").Stderr, "left out of the core")
	outcome := satest.Run(t, "verify", "--json", core)
	if v := satest.Decode[sa.Verification](t, outcome.Stdout); v.ProblemCount > 0 || outcome.Status != command.PartialAnswer {
		t.Errorf("what is left out is a gap, and no corruption; got %v and %+v", outcome.Status, v)
	}
}

func TestFilteredMemoryIsNotZeros(t *testing.T) {
	t.Parallel()
	if _, page, err := undumpedCore(t, "0x3e"); debugger.KindOf(err) != debugger.Unreadable {
		t.Errorf("without bit 0 of the filter, nothing is known of the page; got %.8x and %v", page, err)
	}
}
