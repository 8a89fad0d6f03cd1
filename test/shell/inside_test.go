package shell

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

// inFrame runs a command in the innermost frame of a thread.
func inFrame[T any](t *testing.T, target, thread, line string) T {
	t.Helper()
	return satest.Decode[T](t, satest.Text(t, "shell", target, "-c", fmt.Sprintf("thread %s > /dev/null; %s --json", thread, line)))
}

func member(t *testing.T, s sa.Structure, name string) sa.Member {
	t.Helper()
	i := slices.IndexFunc(s.Members, func(m sa.Member) bool { return m.Name == name })
	if i < 0 {
		t.Fatalf("%s has no %s", s.Type, name)
	}
	return s.Members[i]
}

func calls(frames []sa.Frame) (list []string) {
	for _, f := range frames {
		list = append(list, fmt.Sprintf("%s.%s:%d", f.Class, f.Method, f.Line))
	}
	return list
}

func TestAddressesLiveAndInACore(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xbatch", "Hung")
		// The JVM's own word for where things are.
		dump := regexp.MustCompile(`(?s)"compiled-blocked".*? tid=(\S+).*?at (Hung.leaf)\(Hung.java(:\d+).*?lock <(\S+)>.*?at (Hung.middle)\(Hung.java(:\d+).*?at (Hung.hot)\(Hung.java(:\d+)`).
			FindStringSubmatch(p.Jcmd(t, "Thread.print"))
		thread, lock, inlined := dump[1], dump[4], []string{dump[2] + dump[3], dump[5] + dump[6], dump[7] + dump[8]}
		for name, target := range map[string]string{"live": p.Target(), "core": satest.Snapshot(t, p)} {
			t.Run(name, func(t *testing.T) {
				checkPlaces(t, target, thread, lock, inlined)
				checkStructures(t, target, thread)
				listing := inFrame[sa.Disassembly](t, target, "compiled-blocked", "disasm $pc")
				call := listing.Instructions[slices.IndexFunc(listing.Instructions, func(i sa.MachineInstruction) bool { return i.Address == listing.Place.Address })-1]
				if !strings.HasPrefix(call.Text, "call") || !strings.Contains(call.Target.Name, "monitor") || !cmp.Equal(calls(call.Frames), inlined) {
					t.Errorf("before the return address is %+v", call)
				}
			})
		}
		sameAsObjdump(t, p.Target(), "Hung.hot", "--whole")
		sameAsObjdump(t, p.Target(), "JVM_GetClassDeclaredMethods", "200")
		sameAsObjdump(t, p.Target(), inFrame[sa.PlaceList](t, p.Target(), "transfer", "whatis $pc").Places[0].Address.String(), "--whole")
	})
}

func checkPlaces(t *testing.T, target, thread, lock string, inlined []string) {
	var method sa.Address
	for _, word := range inFrame[sa.WordList](t, target, "transfer", "peek $sp 24").Words {
		if method == 0 && word.Points != nil && word.Points.Type == "Method" {
			method = word.Value
		}
	}
	constMethod := member(t, satest.JSON[sa.Structure](t, "types", target, "Method", method.String()), "_constMethod").Value
	header := satest.JSON[sa.TypeList](t, "types", target, "ConstMethod").Types[0].Size
	class := satest.JSON[sa.Structure](t, "types", target, "InstanceKlass", "Hung")
	interpreted := inFrame[sa.PlaceList](t, target, "transfer", "whatis $pc").Places[0].Address
	const lockBoth = "Hung.lockBoth(Ljava/lang/Object;Ljava/lang/Object;Ljava/util/concurrent/CountDownLatch;)Ljava/lang/Object;"
	cases := [][2]string{
		{"$pc", "compiled Hung.hot"}, {"$sp", "stack compiled-blocked"}, {interpreted.String(), "interpreter monitorenter"},
		{thread, "thread compiled-blocked"}, {thread + "+8", "thread compiled-blocked"},
		{lock, "object Hung$Ledger"}, {"$thread", "object java.lang.Thread"},
		{"Hung.Account", "metadata Hung$Account"}, {method.String(), "metadata " + lockBoth}, {fmt.Sprint(constMethod, "+", header+2), "metadata " + lockBoth},
		{member(t, class, "_constants").Value, "metadata Hung"}, {member(t, class, "_name").Value, "metadata Hung"},
		{"JVM_Yield+4", "symbol JVM_Yield"}, {"Universe::_collectedHeap", "symbol Universe::_collectedHeap"}, {"0", "unmapped "},
	}
	line := "whatis"
	for _, c := range cases {
		line += " " + c[0]
	}
	for i, place := range inFrame[sa.PlaceList](t, target, "compiled-blocked", line).Places {
		if got := fmt.Sprint(place.Kind, " ", place.Name); got != cases[i][1] {
			t.Errorf("%s is %q (%s); want %q", cases[i][0], got, place.Summary, cases[i][1])
		}
		if i < 2 && !cmp.Equal(calls(place.Frames), inlined) {
			t.Errorf("%s is in %v; want %v", cases[i][0], calls(place.Frames), inlined)
		}
	}
}

func checkStructures(t *testing.T, target, thread string) {
	java := satest.JSON[sa.Structure](t, "types", target, "JavaThread", thread)
	size, sp := jdktest.Must(strconv.Atoi(member(t, java, "_stack_size").Value))(t), member(t, java, "_anchor._last_Java_sp")
	// Some releases count a guard page.
	if size < 512<<10 || size > 516<<10 || sp.Points.Name != "compiled-blocked" {
		t.Errorf("a thread with -Xss512k has %d bytes and %+v", size, sp)
	}
	if name := member(t, satest.JSON[sa.Structure](t, "types", target, "Klass", "Hung"), "_name"); name.Text != "Hung" {
		t.Errorf("the class's name is %+v", name)
	}
	statics := satest.JSON[sa.Structure](t, "types", target, "Abstract_VM_Version", "--statics")
	release := member(t, statics, "_s_vm_release")
	if text := satest.JSON[sa.Block](t, "peek", target, release.Value, fmt.Sprint(len(release.Text)), "--bytes").Bytes; string(text) != release.Text {
		t.Errorf("%q is at %+v", text, release)
	}
	satest.Contains(t, satest.Text(t, "props", target, "java.vm.version"), "="+release.Text+"\n")
}

// sameAsObjdump checks where each instruction starts, and where each call goes.
func sameAsObjdump(t *testing.T, args ...string) {
	t.Helper()
	instructions := satest.JSON[sa.Disassembly](t, append([]string{"disasm"}, args...)...).Instructions
	call := regexp.MustCompile(`call +0x\w+`)
	var code []byte
	var got, want []string
	for _, inst := range instructions {
		code = append(code, jdktest.Must(hex.DecodeString(inst.Bytes))(t)...)
		got = append(got, fmt.Sprintf("%x %s", uint64(inst.Address), strings.Fields(call.FindString(inst.Text))))
	}
	file := filepath.Join(t.TempDir(), "code")
	jdktest.Check(t, os.WriteFile(file, code, 0o600))
	text := jdktest.Output(t, exec.Command(jdktest.RequireProgram(t, "objdump"), "-Dz", "-b", "binary", "-m", "i386:x86-64", "-M", "intel",
		"--no-show-raw-insn", "--adjust-vma", instructions[0].Address.String(), file))
	for _, line := range regexp.MustCompile(`(?m)^ *(\w+):\t(.*)`).FindAllStringSubmatch(text, -1) {
		want = append(want, fmt.Sprintf("%s %s", line[1], strings.Fields(call.FindString(line[2]))))
	}
	// Generated code ends in padding, which is not worth agreeing on.
	const padding = 16
	compared := min(len(got), len(want)) - padding
	if diff := cmp.Diff(want[:max(compared, 0)], got[:max(compared, 0)]); diff != "" || compared < padding {
		t.Errorf("disasm %v has %d instructions (-objdump +sa):\n%s", args[1:], len(got), diff)
	}
}

func TestHandlesAreToldFromWhatTheyLieIn(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "Handles", jdktest.Library(t, "handles"))
		for fact, want := range map[string]string{
			"global": `global JNI handle to \w+, a Handles\$Global`, "weak": `weak JNI handle to \w+, a Handles\$Weak`, "cleared": `weak JNI handle, cleared`,
			"deleted": `deleted JNI handle`, "local": `local JNI handle of "native" to \w+, a Handles\$Local`, "argument": `local .* Handles\$Argument`,
		} {
			if got := satest.Text(t, "whatis", p.Target(), p.Fact(t, fact)); !regexp.MustCompile(": " + want + "\n$").MatchString(got) {
				t.Errorf("the %s handle is %s", fact, got)
			}
		}
	})
}

func TestMemoryThatEndsGivesAPartialAnswer(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "Deadlock")
	maps := string(jdktest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/maps", p.PID)))(t))
	end := "0x" + regexp.MustCompile(`-(\w+) .*\[stack\]`).FindStringSubmatch(maps)[1]
	core := satest.Snapshot(t, p)
	got := satest.Run(t, "peek", core, end+"-16", "100000")
	if got.Fails(t, command.PartialAnswer, "the last"); !strings.Contains(got.Stdout, "0x0000000000000000\n") {
		t.Errorf("the stack does not end in a zero:\n%s", got.Stdout)
	}
	satest.Run(t, "disasm", core, "0x10").Fails(t, command.NoAnswer, "0x0000000000000010")
	satest.Run(t, "disasm", core, "JVM_Yield", "--whole").Fails(t, command.WrongUsage, "give a count")
	satest.Run(t, "disasm", core, "Deadlock.main").Fails(t, command.NoAnswer, "not compiled")
	satest.Run(t, "types", core, "Method", "0x10").Fails(t, command.NoAnswer, "0x0000000000000010")
}

func TestObjectsUnderEveryCollector(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release jdktest.Release
		gc      string
		inner   string
	}{{25, "Z", "heap"}, {17, "Z", "heap"}, {21, "Shenandoah", "heap"}, {11, "ConcMarkSweep", "object"}, {25, "Parallel", "object"}} {
		p := jdktest.Require(t, c.release).Start(t, "-XX:+Use"+c.gc+"GC", "Deadlock")
		for _, target := range []string{p.Target(), satest.Snapshot(t, p)} {
			places := inFrame[sa.PlaceList](t, target, "audit", "whatis $thread $thread+12").Places
			if places[0].Name != "Deadlock$2" || string(places[1].Kind) != c.inner {
				t.Errorf("under %+v, a thread and one of its fields are %+v", c, places)
			}
		}
	}
}

func TestTheShellStartsWhereTheJVMCrashed(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 21).Start(t, "Crash", jdktest.Library(t, "crash"), "unsafe")
	p.Send(t, "")
	satest.Contains(t, satest.Text(t, "shell", p.Core(t), "-c", "where; whatis $rip; disasm $rip 1"),
		`"doomed"`, "Crash.callback", ": Unsafe_PutLong", " mov qword ptr [")
}
