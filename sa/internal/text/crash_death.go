package text

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// readDeath returns nil if the log has lost all that says how the JVM died.
func (c *Crash) readDeath() *look.Death {
	d := &look.Death{Message: c.message(), HasEvents: len(c.Events) > 0, Log: &look.CrashLog{}}
	d.Log.Core = find(c.text, `^# Core dump (?:will be )?written\. Default location: (.*)`)[1]
	d.Log.ReplayFile = find(c.text, `^# Compiler replay data is saved as:\n# (.*)`)[1]
	c.readSignal(d)
	if d.First.Signal == 0 && d.Message == "" {
		return nil
	}
	d.NID = debugger.ThreadID(number(find(c.text, `^#.* tid=(\d+)$`)[1]))
	if match := find(c.text, `^Current thread \(`+threadLine); match[0] != "" {
		t := parseThread(match)
		if d.NID, d.Name = debugger.ThreadID(t.NID), t.Name; t.Java {
			d.Thread = &look.Thread{ID: int64(t.NID), NID: d.NID, Name: t.Name, Daemon: t.Daemon, Mode: look.Mode(t.Mode)}
		}
	}
	d.Frames = c.frames()
	d.Compiling = find(c.section("Current CompileTask:"), `\S+::\S+`)[0]
	for _, m := range findAll(c.section("Registers:"), `\b([RX]\w+|SP|PC) ?=0x([0-9a-f]+)`) {
		d.Log.Registers = append(d.Log.Registers, look.Register{Name: strings.ToLower(m[1]), Value: hexadecimal(m[2])})
	}
	return d
}

// message is worded as that of a core is.
func (c *Crash) message() string {
	m := find(c.text, `^# +(?:(Internal Error|Out of Memory Error) \((.*?)\)|INVALID .*), pid=.*\n(?:# +(\S.*)\n)?`)
	message := m[3]
	if refused := find(c.text, `^# (Native memory allocation \(\w+\) failed to \w+ (\d+) bytes.*)`); refused[0] != "" {
		message = fmt.Sprintf(look.RefusedMemory, number(refused[2])) + ": " + refused[1]
	} else if strings.Contains(c.text, "\n# There is insufficient memory") {
		message = look.RefusedWords + ": " + find(c.text, `^# There is insufficient memory.*\n# (.*)`)[1]
	}
	if m[2] != "" {
		message = strings.TrimSpace(message + " (" + path.Base(m[2]) + ")")
	}
	// On Windows a fault is an exception.
	return cmp.Or(message, find(c.text, `^# +(EXCEPTION_\w+) `)[1])
}

func (c *Crash) readSignal(d *look.Death) {
	info := find(c.text, `^siginfo: ?si_signo[:=] ?(\d+|\w+).*si_code[:=] ?(-?\d+)`+
		`.*?(?:si_addr[:=] ?0x(\w+)|(?:si_)?pid: (\d+).*)?$`)
	name := cmp.Or(find(c.text, `^# +(SIG\w+) \(0x\w+\) at pc=`)[1], find(info[0], `SIG[A-Z]+`)[0])
	// Other systems have other numbers.
	for signal := syscall.Signal(1); signal < 32 && name != ""; signal++ {
		if look.SignalName(signal) == name {
			d.First = debugger.SignalInfo{
				Signal: signal, Code: number(info[2]), Address: hexadecimal(info[3]), Sender: number(info[4]),
			}
		}
	}
	d.Sent = d.First.Sender != 0 && d.First.Sender != c.PID
	const guardZone = 64 << 10
	stackEnd := hexadecimal(find(c.text, `^Stack: \[0x(\w+),`)[1])
	d.Overflowed = d.HasAddress() && stackEnd != 0 && d.First.Address+guardZone-stackEnd < 2*guardZone
	if d.First.Signal != look.SIGBUS {
		return
	}
	for _, m := range c.mappings() {
		if start := hexadecimal(m[1]); start <= d.First.Address && d.First.Address < hexadecimal(m[2]) {
			d.File, d.Offset = m[4], int64(hexadecimal(m[3])+d.First.Address-start)
		}
	}
}

// mappings have a start, an end, an offset and a file.
func (c *Crash) mappings() [][]string {
	return findAll(c.section("Dynamic libraries:"), `^([0-9a-f]+)-([0-9a-f]+) \S+ ([0-9a-f]+) \S+ \d+ +(/.*)`)
}

var (
	nativeFrame = regexp.MustCompile(`^[CV] +(?:\[(.+?)\+0x(\w+)\]|0x\w+)(?: +(.*?)(?:\+0x\w+)?(?: +\(\S+:\d+\))?)?$`)
	javaFrame   = regexp.MustCompile(`^([jJA]) +(?:\d+%? +)?(?:(?:[cC][12]|jvmci|JVMCI) +)?` +
		`(\S+)\.([^\s.(]+)(\(\S*?\)[^\s+]+)(?:\+(\d+))?(?: ([\w.]+(?:@\S+)?))?`)
)

// frames are the C frames at the top, and then the Java ones, which the log has even where its unwinder gave up.
func (c *Crash) frames() []runtime.Frame {
	libraries := map[string]string{}
	for _, m := range c.mappings() {
		libraries[path.Base(m[4])] = m[4]
	}
	parse := func(lines string) (frames []runtime.Frame) {
		lines, _, _ = strings.Cut(lines, "Java frames:")
		for line := range strings.Lines(lines) {
			if f, isFrame := parseLoggedFrame(strings.TrimSpace(line), libraries); isFrame {
				frames = append(frames, f)
			}
		}
		return frames
	}
	top := parse(find(c.text, `^# Problematic frame:\n# (.*)`)[1])
	native := parse(c.section("Native frames:"))
	java := parse(c.section("Java frames:"))
	if len(top) > 0 && (len(native) == 0 || native[0].String() != top[0].String()) {
		native = append(top, native...)
	}
	if first := slices.IndexFunc(native, func(f runtime.Frame) bool { return f.Kind != runtime.C }); len(java) > 0 &&
		first >= 0 {
		if native[first].Method != java[0].Method && first == 0 {
			first = 1
		}
		native = native[:first]
	}
	// The VM's own report of an error is no part of its cause.
	native = slices.DeleteFunc(native, func(f runtime.Frame) bool {
		return f.Function != nil && strings.HasPrefix(f.Symbol, "VMError::")
	})
	return append(native, java...)
}

func parseLoggedFrame(line string, libraries map[string]string) (f runtime.Frame, isFrame bool) {
	if m := nativeFrame.FindStringSubmatch(line); m != nil {
		function := &runtime.Function{Symbol: m[3], Library: cmp.Or(libraries[m[1]], m[1]), Offset: int(hexadecimal(m[2]))}
		switch {
		case m[1] == "":
			function.Text = strings.TrimSpace(line[1:])
		case m[3] == "":
			function.Text = m[1] + "+0x" + m[2]
		default:
			function.Text = m[3] + " (" + m[1] + ")"
		}
		return runtime.Frame{Kind: runtime.C, Function: function}, true
	}
	m := javaFrame.FindStringSubmatch(line)
	if m == nil {
		return f, false
	}
	f = runtime.Frame{
		Kind: runtime.Compiled, Class: strings.Replace(m[2], "+0x", "/0x", 1),
		Method: m[3], Descriptor: m[4], BCI: number(m[5]), Module: m[6],
	}
	if m[1] == "j" {
		f.Kind = runtime.Interpreted
	}
	return f, true
}
