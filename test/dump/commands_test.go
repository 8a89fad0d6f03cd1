package dump

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestInfoFlagsAndPropertiesEqualJcmd(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-XX:+UseParallelGC", "-XX:MaxGCPauseMillis=123", "-XX:ErrorFile=a b", "-Dgreeting=hello world", "Crowd", "1")
		properties := satest.JSON[sa.PropertyList](t, "props", p.Target()).Properties
		theirs := regexp.MustCompile(`(?m)^([^#=\n]+)=(.*)$`).FindAllStringSubmatch(p.Jcmd(t, "VM.system_properties"), -1)
		if len(theirs) != len(properties) || properties["greeting"] != "hello world" {
			t.Errorf("jcmd has %d properties, and sa has %q", len(theirs), properties)
		}
		for _, match := range theirs {
			if want := strings.NewReplacer(`\:`, ":", `\=`, "=", `\n`, "\n", `\#`, "#").Replace(match[2]); properties[match[1]] != want {
				t.Errorf("%s is %q; want %q", match[1], properties[match[1]], want)
			}
		}

		flags := map[string]string{}
		for _, flag := range satest.JSON[sa.FlagList](t, "flags", p.Target()).Flags {
			flags[flag.Name] = flag.Type + " " + flag.Value
		}
		listed := regexp.MustCompile(`(?m)^ *(\w+) (\w+) +:?= (.*?) *\{`).FindAllStringSubmatch(p.Jcmd(t, "VM.flags", "-all"), -1)
		if len(listed) < 400 {
			t.Errorf("jcmd lists only %d flags", len(listed))
		}
		for _, match := range listed {
			if want := match[1] + " " + match[3]; flags[match[2]] != want {
				t.Errorf("%s is %q; want %q", match[2], flags[match[2]], want)
			}
		}
		if changed := satest.Text(t, "flags", p.Target(), "--changed", "pause"); !regexp.MustCompile(`MaxGCPauseMillis +uintx +command line +123\n$`).MatchString(changed) {
			t.Errorf("the changed flags are:\n%s", changed)
		}

		if !slices.ContainsFunc(satest.JSON[sa.ProcessList](t, "ps").Processes, func(found sa.Process) bool { return found.PID == p.PID && found.Command == "Crowd 1" }) {
			t.Error("ps does not list the JVM")
		}
		satest.Contains(t, satest.Text(t, "types", p.Target(), "CompilerThread"), "CompilerThread : JavaThread", "_threadObj")
		info := satest.JSON[sa.Info](t, "info", p.Abort(t))
		if info.Version != properties["java.runtime.version"] || info.Feature != int(jdk.Release) || info.GC != "Parallel" || info.PID != p.PID ||
			!slices.Contains(info.Options, "-Dgreeting=hello world") || info.Death == nil || info.Death.Signal != "SIGABRT" {
			t.Errorf("info is %+v", info)
		}
	})
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	names := []string{"\x1b[2J\x07", "two\nlines", "\u009b31m \u202eevil", "é 线 😀", ""}
	args := []string{"Crowd", "0"}
	for _, name := range names {
		var units []byte
		for _, unit := range utf16.Encode([]rune(name)) {
			units = append(units, byte(unit>>8), byte(unit))
		}
		args = append(args, hex.EncodeToString(units))
	}
	for _, release := range []jdktest.Release{8, 25} {
		p := jdktest.Require(t, release).Start(t, args...)
		found := threadTypes(t, p.Target())
		for _, name := range names {
			if found[name] == nil {
				t.Errorf("%q is not among %q", name, found)
			}
		}
		for _, args := range [][]string{{"threads"}, {"stack"}, {"stack", "--json"}} {
			if text := satest.Text(t, append(args, p.Target())...); strings.ContainsAny(text, "\x1b\x07\u009b\u202e") || strings.Contains(text, "two\n") || !strings.Contains(text, "é 线 😀") {
				t.Errorf("sa %v prints:\n%q", args, text)
			}
		}
	}
}

func TestAnyDepth(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xss64m", "-Ddepth=200000", "Crowd", "1")
	if got := strings.Count(satest.Text(t, "stack", p.Target(), "--thread", "worker"), "at Crowd.descend("); got != 200_001 {
		t.Errorf("there are %d of the 200,001 frames", got)
	}
}

func TestSelection(t *testing.T) {
	t.Parallel()
	core := satest.Recorded(21)
	audit := satest.JSON[sa.ThreadList](t, "threads", core, "--thread", "^aud").Threads[0]
	for want, flags := range map[string][]string{
		"audit":          {"--nid", fmt.Sprintf("%#x", audit.NID)},
		"transfer audit": {"--state", "blocked"},
		"main audit":     {"--id", fmt.Sprint("1,", audit.ID)},
		"audit transfer": {"--sort", "name", "--thread", "audit|transfer"},
		"":               {"--thread", "Compiler"},
	} {
		var names []string
		for _, thread := range satest.JSON[sa.ThreadList](t, append([]string{"threads", core}, flags...)...).Threads {
			names = append(names, thread.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%v gives %q; want %q", flags, got, want)
		}
	}
}

func TestFlagsMayStandAnywhere(t *testing.T) {
	t.Parallel()
	core := satest.Recorded(21)
	want := satest.Text(t, "threads", core, "--all", "--thread", "heap|Compiler")
	for _, args := range [][]string{{"--all", "threads", "--thread", "heap|Compiler", core}, {"--thread", "heap|Compiler", "-a", "threads", core}} {
		if got := satest.Text(t, args...); got != want {
			t.Errorf("%v gives:\n%s", args, got)
		}
	}
	satest.Contains(t, satest.Text(t, "--thread", "stack", "--all", "threads", core), "STATE")
}

func TestRecordedCores(t *testing.T) {
	t.Parallel()
	for _, release := range []jdktest.Release{8, 11, 17, 21, 25, 27} {
		core := satest.Recorded(release)
		if size := jdktest.Must(os.Stat(core))(t).Size(); size > 8_000_000 {
			t.Errorf("%s has %d bytes", core, size)
		}
		outcome := satest.Run(t, "deadlocks", "--exit-code", core)
		satest.Contains(t, outcome.Stdout, `which is held by "audit"`, "at Deadlock.transfer(Deadlock.java:15)", "Found 1 deadlock.")
		if outcome.Status != command.Found {
			t.Errorf("%s: %v: %s", core, outcome.Status, outcome.Stderr)
		}
		satest.Contains(t, satest.Text(t, "shell", core, "-c", "stack --all; histo --live; verify"), "VM Thread", "Deadlock$Ledger", "No problems")
	}
}

func TestSnapshotFile(t *testing.T) {
	t.Parallel()
	p, dir := startHung(t, jdktest.Require(t, 21)), t.TempDir()
	file := filepath.Join(dir, "hung.core")
	jdktest.Check(t, os.WriteFile(file, []byte("precious"), 0o644))
	satest.Run(t, "snapshot", p.Target(), "-o", file).Fails(t, command.NoAnswer, "--force")
	satest.Run(t, "snapshot", p.Target(), "-o", file, "--force", "--max-pause", "1us").Fails(t, command.NoAnswer, "longest pause")
	if kept := jdktest.Must(os.ReadFile(file))(t); string(kept) != "precious" || len(jdktest.Must(os.ReadDir(dir))(t)) != 1 {
		t.Error("a snapshot that failed has left its mark")
	}
	satest.Text(t, "snapshot", p.Target(), "-o", file, "--force")
	if mode := jdktest.Must(os.Stat(file))(t).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	gdb := exec.Command(jdktest.RequireProgram(t, "gdb"), "-nx", "-batch", "-iex", "set debuginfod enabled off", p.JDK.Tool("java"), file, "-ex", "thread apply all bt 8")
	satest.Contains(t, jdktest.Output(t, gdb), "ObjectMonitor::enter", "JVM_Sleep")
	satest.Run(t, "snapshot", file, "-o", file+"2").Fails(t, command.WrongUsage, "a core already")
}
