package text

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/rules"
)

// recorded is a dump that HotSpot 25 printed, with a histogram after it.
func recorded(t testing.TB) string {
	data, err := os.ReadFile("../../../testdata/cores/hung-jdk25-arm64.txt")
	if err != nil {
		t.Fatal(err)
	}
	return "Full thread dump OpenJDK 64-Bit Server VM (25+36 mixed mode):\n" + string(data)
}

func read(t testing.TB, text string) *Contents {
	t.Helper()
	contents, err := Read(t.Context(), strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func summary(d *Dump) (lines []string) {
	for _, t := range d.Threads {
		lines = append(lines, fmt.Sprint(t.Name, t.ID, t.State, t.Gap, t.Owner != nil))
		for _, f := range t.Frames {
			lines = append(lines, fmt.Sprint(f, f.Locks))
		}
	}
	return append(lines, fmt.Sprint(len(d.Cycles()), d.VM, d.Gaps))
}

func eachLine(change func(number int, line string) string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = change(i, line)
		}
		return strings.Join(lines, "\n")
	}
}

func prefixed(format string) func(string) string {
	return eachLine(func(i int, line string) string { return fmt.Sprintf(format, i/50%60) + line })
}

const trace = "java.io.IOException: gone\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)\n"

var waysToSave = map[string]func(string) string{
	"CRLF":           func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"double-spaced":  func(text string) string { return strings.ReplaceAll(text, "\n", "\n\n") },
	"pasted":         eachLine(func(_ int, line string) string { return strings.TrimSpace(line) }),
	"from a browser": func(text string) string { return strings.ReplaceAll(text, "\tat ", "\u00a0\u00a0at\u00a0") },
	"a stray zero":   func(text string) string { return strings.Replace(text, "\tat ", "\tat \x00", 1) },
	"truncated log":  func(text string) string { return strings.Repeat("\x00", 3*longestLine+5) + text },
	"after a giant":  func(text string) string { return strings.Repeat("x", 3*longestLine) + "\n" + text },
	"kubectl":        prefixed("2026-03-02T03:11:%02d.123456789Z "),
	"kubectl prefix": prefixed("[pod/shop-5d/app] 2026-03-02T03:11:%02d.1Z "),
	"CRI":            prefixed("2026-03-02T03:11:%02d.1+01:00 stdout F "),
	"compose":        eachLine(func(_ int, line string) string { return "\x1b[36mshop-1  | \x1b[0m" + line }),
	"journald":       prefixed("Mar 02 03:11:%02d host java[4242]: "),
	"wrapper":        prefixed("INFO   | jvm 1    | 2026/03/02 03:11:%02d | "),
	"syslog": func(text string) string {
		return prefixed("Mar  2 03:11:%02d host java[4242]: ")(strings.ReplaceAll(text, "\t", "#011"))
	},
	"docker's file": eachLine(func(_ int, line string) string { return `{"log":` + strconv.Quote(line+"\n") + `,"stream":"stdout"}` }),
	"among other lines": eachLine(func(i int, line string) string {
		return line + strings.Repeat("\n03:11:02.123 INFO  [main] shop - order \"7\" is at step (2)", i%3/2)
	}),
	"among traces":             func(text string) string { return trace + strings.ReplaceAll(text, "\n\n\"", "\n\n"+trace+"\"") + trace },
	"beside another container": eachLine(func(_ int, line string) string { return "app-1 | " + line + "\ndb-1  | \tat x.Y.z(Y.java:1)" }),
	"UTF-16": func(text string) string {
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		return string(wide)
	},
}

func TestADumpReadsAlikeHoweverItIsSaved(t *testing.T) {
	clean := read(t, recorded(t)).Dumps[0]
	if len(clean.Cycles()) != 3 || len(clean.Gaps) > 0 {
		t.Fatalf("the clean dump has %d cycles, and the gaps %q", len(clean.Cycles()), clean.Gaps)
	}
	for way, save := range waysToSave {
		text := save(recorded(t))
		if dumps := read(t, text).Dumps; len(dumps) != 1 || !Recognises([]byte(text)) {
			t.Errorf("%s: there are %d dumps", way, len(dumps))
		} else if diff := cmp.Diff(summary(clean), summary(dumps[0])); diff != "" {
			t.Errorf("%s:\n%.1000s", way, diff)
		}
	}
}

func TestWhatIsLostIsAGap(t *testing.T) {
	text := recorded(t)
	middle := strings.Index(text, "\tat Hung.lockBoth")
	for want, damaged := range map[string]string{
		"cut short":        text[:middle+40],
		"start is missing": text[middle:],
		"not understood":   text[:middle] + "\t- holding <0x12> somehow\n" + text[middle:],
		"mixed into it":    text[:middle] + trace + text[middle:],
	} {
		if got := strings.Join(summary(read(t, damaged).Dumps[0]), "\n"); !strings.Contains(got, want) {
			t.Errorf("nothing says %q", want)
		}
	}
}

func TestAFrameOnTheLineOfAnEliminatedLock(t *testing.T) {
	const locked = "\t- eliminated <owner is scalar replaced> (a shop.Cart)\tat shop.Shop.main(Shop.java:3)\n"
	d := read(t, strings.Replace(fmt.Sprintf(spinner, 1, 1), "java:1)\n", "java:1)\n"+locked, 1)).Dumps[0]
	if frames := d.Threads[0].Frames; len(frames) != 2 || frames[1].Method != "main" || len(d.Gaps) > 0 {
		t.Errorf("the frames are %v, and the gaps %q", frames, d.Gaps)
	}
}

func TestACycleNeedsNoSectionOfItsOwn(t *testing.T) {
	text, _, _ := strings.Cut(recorded(t), "Found one Java-level")
	if cycles := read(t, text).Dumps[0].Cycles(); len(cycles) == 0 || cycles[0][0].Name != "transfer" {
		t.Errorf("the cycles are %v", cycles)
	}
}

const spinner = `Full thread dump OpenJDK 64-Bit Server VM (21.0.2+13 mixed mode):

"two
lines" #20 [7] prio=5 os_prio=0 cpu=%d,00ms elapsed=%d,50s tid=0x00007f00 nid=7 runnable  [0x00007f01]
   java.lang.Thread.State: RUNNABLE
	at shop.Prices.round(Prices.java:%[2]d)

JNI global refs: 1, weak refs: 0
`

func TestMostThreadsSayWhetherItIsOneJVM(t *testing.T) {
	dump := func(nids ...int) *Dump {
		d := &Dump{}
		for i, nid := range nids {
			d.Threads = append(d.Threads, &Thread{ID: int64(i + 1), Name: fmt.Sprint("thread-", i), NID: nid})
		}
		return d
	}
	if all := ByJVM([]*Dump{dump(11, 12, 13), dump(11, 12, 99)}); len(all) != 1 {
		t.Error("one thread that came back made it another JVM")
	}
	if all := ByJVM([]*Dump{dump(11, 12, 13), dump(11, 98, 99)}); len(all) != 2 {
		t.Error("it is taken for the same JVM, though most threads are others")
	}
}

func TestDumpsAreOrderedByTheirThreadsAges(t *testing.T) {
	series := ByJVM(read(t, fmt.Sprintf(spinner, 29_000, 30)+fmt.Sprintf(spinner, 9_000, 10)).Dumps)
	findings := rules.Judge(series[0].Looks()).Findings
	if len(series) != 1 || len(findings) != 1 || findings[0].Summary != "\"two\nlines\" spins in shop.Prices.round" {
		t.Errorf("%d JVMs have the findings %+v", len(series), findings)
	}
}

const crashed = `#
# A fatal error has been detected by the Java Runtime Environment:
#
#  SIGSEGV (0xb) at pc=0x00007f10, pid=41, tid=52
#
# Problematic frame:
# V  [libjvm.so+0x10]  PhaseIdealLoop::build()+0x7
#
---------------  T H R E A D  ---------------

Current thread (0x00007f20):  JavaThread "C2 CompilerThread0" daemon [_thread_in_native, id=52, stack(0x00007f00,0x00007fff)]

Current CompileTask:
C2:    812   95 %     4       shop.Prices::round @ 7 (41 bytes)

Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
V  [libjvm.so+0x10]  PhaseIdealLoop::build()+0x7  (loopnode.cpp:12)
J 95 c2 shop.Prices.round(J)J (41 bytes) @ 0x00007f30 [0x00007f30+0x00000010]

siginfo: si_signo: 11 (SIGSEGV), si_code: 1 (SEGV_MAPERR), si_addr: 0x0000000000000008
`

func TestACrashOfTheCompilerHoweverItIsSaved(t *testing.T) {
	want := regexp.MustCompile(`at address 0x8 in PhaseIdealLoop::build\(\) \(libjvm.so\), thread "C2.*compiler.*exclude,shop.Prices::round.*shop.Prices.round`)
	for _, way := range []string{"CRLF", "pasted", "kubectl", "journald", "wrapper", "UTF-16"} {
		crash := read(t, waysToSave[way](crashed)).Crash
		f := rules.Judge([]*look.Look{{Death: crash.Death, OfText: true}}).Findings[0]
		if got := fmt.Sprint(f.Summary, f.Evidence); !want.MatchString(got) || crash.Whole {
			t.Errorf("%s: %s", way, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(crashed)
	f.Add(fmt.Sprintf(spinner, 1, 1) + fmt.Sprintf(spinner, 2, 2))
	f.Add("\"a\" Id=1 BLOCKED on b.C@1f owned by \"d\" Id=2\n\tat e.F.g(F.java:1)\n\t-  locked b.C@2f\n\"d\" Id=2 WAITING on b.C@2f\n")
	f.Add("\"a\" #1 tid=0x1\nCarrying virtual thread #2\nat a.B.c(B.java:1)\n- waiting to lock <0x1> (a D)\nMounted virtual thread #2\n")
	f.Add(`{"threadDump":{"processId":"1","threads":[{"tid":"1","carrier":"2","stack":["a.B.c(B.java:1)"],"monitorsOwned":[{"depth":0,"locks":["D@1"]}]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		contents := read(t, text)
		for _, series := range ByJVM(contents.Dumps) {
			if verdict := rules.Judge(series.Looks()); len(verdict.Checked) == 0 {
				t.Error("nothing was checked")
			}
		}
		if crash := contents.Crash; crash != nil {
			rules.Judge([]*look.Look{{Death: crash.Death, OfText: true}})
		}
	})
}
