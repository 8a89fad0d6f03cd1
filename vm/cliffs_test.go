//go:build bench

package vm_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
)

var loggedPause = regexp.MustCompile(`Pause.* ([\d.]+ms)\n`)

func TestCliffsBesideHotSpot(t *testing.T) {
	machines := []machine{ours(t), hotSpot(t)}
	work := func(name string) []string { return []string{"-cp", programPath(t), "Cliffs", name} }
	whole := newTable("Whole runs", "jvm", "java")
	for name := range strings.FieldsSeq(`sha256 otherDigests aesGcm otherCiphers bigIntegers math
		exceptions copies codecs reflection text loops largeHeap`) {
		whole.add(name, medians(3, machines, wallTime(t, program{name: name, args: work(name)})))
	}
	whole.finish()

	pauses := newTable("The longest pause", "jvm", "java -XX:+UseParallelGC")
	pauses.add("largeHeap", medians(3, []machine{ours(t), hotSpot(t).with("-XX:+UseParallelGC")}, func(m machine) (longest time.Duration) {
		for _, pause := range loggedPause.FindAllStringSubmatch(m.with("-Xlog:gc").succeed(t, work("largeHeap")...), -1) {
			longest = max(longest, jdktest.Must(time.ParseDuration(pause[1]))(t))
		}
		return longest
	}))
	pauses.finish()

	for name, limit := range map[string]string{"cache": "-Xmx256m", "dropped": "-Xmx2g"} {
		resident := func(m machine) string { return strings.TrimSpace(m.with(limit).succeed(t, work(name)...)) }
		fmt.Printf("Resident, %s with %s: jvm %s MB, java %s MB\n", name, limit, resident(machines[0]), resident(machines[1]))
	}
}
