package heap

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func near(t *testing.T, what string, got, want, slack int64) {
	t.Helper()
	if got < want-slack || got > want+slack {
		t.Errorf("%s is %d, and should be within %d of %d", what, got, slack, want)
	}
}

func partOfOther(use sa.MemoryUse, name string) sa.MemoryArea {
	if i := slices.IndexFunc(use.Other, func(a sa.MemoryArea) bool { return a.Name == name }); i >= 0 {
		return use.Other[i]
	}
	return sa.MemoryArea{}
}

// kilobytes reads the first figure after some words of the JVM's own summary, in the section of a purpose.
func kilobytes(t *testing.T, summary, purpose, words string) int64 {
	t.Helper()
	match := regexp.MustCompile(`(?s)-\s+` + purpose + ` \(reserved.*?` + words + `(\d+)KB`).FindStringSubmatch(summary)
	if match == nil {
		t.Fatalf("no %s for %s in:\n%s", words, purpose, summary)
	}
	return jdktest.Must(strconv.ParseInt(match[1], 10, 64))(t) << 10
}

func TestNativeMemoryAgreesWithMallocAndTheVM(t *testing.T) {
	const megabyte = 1 << 20
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		cmd := jdk.Command(t, "-Xint", "-XX:+UseG1GC", "-Xms256m", "-Xmx256m", "-XX:NativeMemoryTracking=summary",
			"-XX:MarkStackSize=32k", "Native", jdktest.Library(t, "fragments"))
		if jdk.Release != 11 {
			cmd.Env = []string{} // each thread may have an arena
		}
		p := jdk.Launch(t, cmd)
		p.Await(t, "READY")
		summary := p.Jcmd(t, "VM.native_memory", "summary")
		p.Send(t, "")
		p.Await(t, "READY")
		var used, free int64
		jdktest.Must(fmt.Sscan(p.Fact(t, "used")+" "+p.Fact(t, "free"), &used, &free))(t)
		for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
			use := satest.JSON[sa.MemoryUse](t, "memory", target)
			// The VM frees its spare chunks by a timer.
			near(t, "what malloc has in use", partOfOther(use, "malloc, in use").Used, used, 3*megabyte)
			near(t, "what malloc has free", partOfOther(use, "malloc, free").Used, free, 3*megabyte)
			if resident := partOfOther(use, "malloc, free").Resident; resident < 40*megabyte || resident > free+3*megabyte {
				t.Errorf("%d bytes are free and resident, of %d that are free", resident, free)
			}
			tables := kilobytes(t, summary, "GC", `mmap: reserved=\d+KB, committed=`)
			near(t, "the collector's tables", partOfOther(use, "collector's tables").Used, tables, 2*megabyte+megabyte/4)
			if len(use.Owned) == 0 || use.Owned[0].Class != "java.util.zip.Deflater" || use.Owned[0].Count != 100 {
				t.Errorf("the streams are %+v", use.Owned)
			}
			i := slices.IndexFunc(use.Tracked, func(m sa.TrackedMemory) bool { return m.Name == "GC" })
			if i < 0 {
				t.Fatalf("the collector is not among %+v", use.Tracked)
			}
			near(t, "what the collector has from malloc", use.Tracked[i].Bytes, kilobytes(t, summary, "GC", "malloc="), 64<<10)
		}
	})
}
