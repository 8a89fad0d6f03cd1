//go:build bench

package bench

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	library "example.com/jvmsa/sa"
)

var splitMethods = []string{"Split.counted", "Split.calling", "Split.inNative"}

// rate returns Split's rounds a second during some work, after which its facts are the true shares.
func rate(t *testing.T, p *jdktest.Process, work func()) float64 {
	p.Send(t, "")
	p.Await(t, "READY")
	start := time.Now()
	work()
	p.Send(t, "")
	p.Await(t, "READY")
	return fact(t, p, "rounds") / time.Since(start).Seconds()
}

func fact(t *testing.T, p *jdktest.Process, key string) float64 {
	return jdktest.Must(strconv.ParseFloat(p.Fact(t, key), 64))(t)
}

// worstShare is in points. samples counts those that have a method.
func worstShare(t *testing.T, p *jdktest.Process, samples func(method string) int) (worst float64) {
	for _, method := range splitMethods {
		worst = max(worst, math.Abs(100*float64(samples(method))/float64(samples("Split.round"))-fact(t, p, method)))
	}
	return worst
}

// A profiler samples for some time, and returns a count of the samples that have a method.
type profiler func(p *jdktest.Process, d time.Duration) (samples func(method string) int)

func inLines(text string) func(string) int {
	return func(method string) int { return strings.Count(text, method+"(") }
}

// With JVMSA_ASYNC_PROFILER naming libasyncProfiler.so, its figures are printed too.
func TestProfilers(t *testing.T) {
	fmt.Println("Profiles at 100 samples a second, of one working thread beside 200 sleeping ones")
	jdk, file := jdktest.Require(t, jdktest.Newest), filepath.Join(t.TempDir(), "profile")
	var last library.Profile
	profilers := map[string]profiler{
		"sa": func(p *jdktest.Process, d time.Duration) func(string) int {
			last = satest.Decode[library.Profile](t, jdktest.Output(t, sa("profile", p.Target(), "--for", d.String(), "--json")()))
			return func(method string) int {
				return last.Methods[slices.IndexFunc(last.Methods, func(m library.HotMethod) bool { return m.Name == method })].Total
			}
		},
		"JFR": func(p *jdktest.Process, d time.Duration) func(string) int {
			p.Jcmd(t, "JFR.start", "name=bench", "settings=profile")
			time.Sleep(d)
			p.Jcmd(t, "JFR.stop", "name=bench", "filename="+file+".jfr")
			return func(method string) int {
				const events = "jdk.ExecutionSample,jdk.NativeMethodSample"
				return inLines(jdktest.Output(t, tool(jdk, "jfr", "print", "--events", events, "--stack-depth", "64", file+".jfr")()))(method)
			}
		},
	}
	if agent := os.Getenv("JVMSA_ASYNC_PROFILER"); agent != "" {
		profilers["async-profiler"] = func(p *jdktest.Process, d time.Duration) func(string) int {
			p.Jcmd(t, "JVMTI.agent_load", agent, `"start,event=itimer"`)
			time.Sleep(d)
			p.Jcmd(t, "JVMTI.agent_load", agent, `"stop,collapsed,dot,file=`+file+`"`)
			text := string(jdktest.Must(os.ReadFile(file))(t))
			return func(method string) (samples int) {
				for line := range strings.Lines(text) {
					if count, _ := strconv.Atoi(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):])); strings.Contains(line, method) {
						samples += count
					}
				}
				return samples
			}
		}
	}
	for name, profile := range profilers {
		p := jdk.Start(t, "-XX:+UseParallelGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", "Split", "1", "200")
		// The machine's speed drifts, so the two take turns.
		var losses []float64
		var samples func(string) int
		for range 5 {
			alone := rate(t, p, func() { time.Sleep(4 * time.Second) })
			losses = append(losses, 100*(1-rate(t, p, func() { profile(p, 6*time.Second) })/alone))
		}
		slices.Sort(losses)
		ratio(name+", the percentage of throughput lost", losses[len(losses)/2], "2 or less")
		rate(t, p, func() { samples = profile(p, 20*time.Second) })
		ratio(name+", the worst share's error in points", worstShare(t, p, samples), "3 or less")
		p.Signal(t, syscall.SIGKILL)
	}
	ratio("sa, the percentage of samples that are whole", 100-100*float64(last.Broken)/float64(last.Samples), "99 or more")
	ratio("sa, the 99th percentile of a stop in ms", last.Cost.P99.Seconds()*1000, "1 or less")
	ratio("sa, its own percentage of a processor", 100*last.Cost.CPU.Seconds()/last.Duration.Seconds(), "none")
}

func TestWatchPauses(t *testing.T) {
	fmt.Println("One look of watch, at a healthy JVM with 500 sleeping threads and one that works")
	p := jdktest.Require(t, 25).Start(t, "Split", "1", "500")
	held := heldFor(t, p, "a look", func(jvm *library.JVM) error {
		jvm.Options.Glance = true
		if _, err := jvm.Stack(t.Context(), library.StackOptions{Group: true}); err != nil {
			return err
		}
		_, err := jvm.Diagnose(t.Context())
		return err
	})
	ratio("the percentage of the working thread's time, at a look in 10 s", 100*held/10, "under 0.1")
}
