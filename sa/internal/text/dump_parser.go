package text

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa/runtime"
)

// A dumpParser takes the lines of one writer, without their indentation, which a paste may have lost.
type dumpParser struct {
	source string
	all    *[]*Dump
	dump   *Dump
	// listed has the threads of the dump, since a repeat starts the next in a format that has no header.
	listed map[threadKey]bool
	// thread gets the frames that follow. It is nil in the section on deadlocks, which only repeats them.
	thread *Thread
	// closed means that an empty line has followed its frames, and inOwned that its synchronizers are being listed.
	closed, inOwned bool
	// previous is the last line that was not the dump's, if it came just before. foreign is set within another stack trace.
	previous string
	foreign  bool
	// openName has the lines of a thread's name so far, if that may have several.
	openName string
	edge     cycleEdge

	// These come before a dump's first line.
	time time.Time
	pid  int
	vm   string
	// json has the lines so far of a dump in that format.
	json *jsonLines
}

type threadKey struct {
	id      int64
	nid     int
	address Address
}

// A lineKind is what to do with the lines that match a pattern.
type lineKind struct {
	// starts are those that such a line may have, which spares most lines the pattern.
	starts  string
	pattern *regexp.Regexp
	take    func(p *dumpParser, match []string)
}

func kind(starts, pattern string, take func(*dumpParser, []string)) lineKind {
	return lineKind{starts, regexp.MustCompile("^(?s:" + pattern + ")$"), take}
}

func ignore(*dumpParser, []string) {}

const digits = "0123456789"

// preludeLines come before a dump, and may as well be of something else.
var preludeLines = []lineKind{
	kind(digits, `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`, func(p *dumpParser, m []string) {
		p.time, _ = time.ParseInLocation(time.DateTime, m[0], time.Local)
	}),
	kind(digits, isoTime, func(p *dumpParser, m []string) {
		p.time, _ = time.Parse(time.RFC3339Nano, m[0])
		p.closed = true
	}),
	kind(digits+"A", `(?:Attaching to process ID )?(\d{1,7})(?::|, please wait\.\.\.)?`, func(p *dumpParser, m []string) {
		p.pid, _ = strconv.Atoi(m[1])
	}),
	kind(digits, `\d\d(?:\.\d+)*(?:-\w+)?\+\d+\S*`, func(p *dumpParser, m []string) { p.vm = m[0] }),
}

var dumpLines []lineKind

func init() {
	dumpLines = []lineKind{
		kind("F", `Full thread dump\b\s*(.*?):?`, func(p *dumpParser, m []string) {
			p.begin(m[1]).endless = hotSpotsOwn.MatchString(m[1])
		}),
		kind("J", `JVM version is (\S+)`, func(p *dumpParser, m []string) { p.begin(m[1]) }),
		kind(`"`, `"(.*)" (#\d+ virtual) mounted on ".*" #\d+`, (*dumpParser).hotSpotHeading),
		kind(`"`, `"(.*)"\s+(?:daemon )?(?:prio=\d+ )?Id=(\d+) ([A-Z_]+)`+
			`(?: on (\S+))?(?: owned by ".*" Id=(\d+))?(?: \(.*\))?`, (*dumpParser).beanHeading),
		kind(`"`, `"(.*)" id=(\d+) in ([A-Z_]+)(?: on lock=(\S+))?()(?: \(.*\))?`, (*dumpParser).beanHeading),
		kind(`"`, `"(.*)" - Thread t@(\d+)()()()`, (*dumpParser).beanHeading),
		kind(`"`, `"(.*)"\s+((?:#\d+|daemon|prio=|os_prio=)[^"]*(?:tid=|virtual)[^"]*)`, (*dumpParser).hotSpotHeading),
		kind("#", `#(\d+) "(.*)"( virtual)?(?: ([A-Z_]+) \S+)?`, (*dumpParser).listHeading),
		kind("T", `Thread (\d+): \(state = \w+\)`, func(p *dumpParser, m []string) {
			p.add(&Thread{NID: number(m[1]), Java: true})
		}),
		kind("j", `java\.lang\.Thread\.State: (\w+)(?: \((.*)\)| on (\S+).*)?`, (*dumpParser).state),
		// JDK 8 to 17 leave out the line break after this.
		kind("-", `(- eliminated <owner is scalar replaced> \(a [^)]*\))\s*(\S.*)`, func(p *dumpParser, m []string) {
			p.take(m[1], time.Time{})
			p.take(m[2], time.Time{})
		}),
		kind("-", `-\s+(.*)`, (*dumpParser).dashed),
		kind("LN", `Locked (?:ownable )?synchronizers:.*|Number of locked synchronizers.*`, func(p *dumpParser, _ []string) {
			p.inOwned, p.current().HasOwned = true, true
		}),
		kind("CM", `(Carrying|Mounted) virtual thread #(\d+)`, (*dumpParser).mounted),
		kind(".", `\.\.\.`, func(p *dumpParser, _ []string) { p.noteGap("ThreadInfo.toString prints only eight frames") }),
		kind("<", `<incomplete: (.*)>`, func(p *dumpParser, m []string) { p.noteGap(m[1]) }),
		kind("J", `JNI global ref\w*: (\d+)(?:, weak refs: (\d+))?`, func(p *dumpParser, m []string) {
			p.current().JNI = &runtime.HandleCounts{Global: number(m[1]), Weak: number(m[2])}
			p.dump.endless, p.thread = false, nil
		}),
		kind(`"`, `"(.*)":`, func(p *dumpParser, m []string) { p.thread, p.edge = nil, cycleEdge{waiter: m[1]} }),
		kind("w", `waiting to lock [Mm]onitor[ @]0x(\w+) \([Oo]bject[ @]0x(\w+), .*`+
			`|waiting for ownable synchronizer 0x(\w+), .*`,
			func(p *dumpParser, m []string) {
				p.edge.monitor, p.edge.object = hexadecimal(m[1]), hexadecimal(m[2]+m[3])
			}),
		kind("wi", `(?:in JNI, )?which is held by "(.*)"`, func(p *dumpParser, m []string) {
			p.edge.owner = m[1]
			p.current().cycleEdges = append(p.current().cycleEdges, p.edge)
		}),
		kind("F", `Found .*deadlock.*`, func(p *dumpParser, _ []string) { p.current().endless, p.thread = false, nil }),
		kind("NCJDo", `No compile task|Compiling: .*|JavaThread state: \w+|Did not move .*|owned by .* id=\d+`, ignore),
	}
}

// hotSpotsOwn matches the headers of the dumps that the VM prints itself, which have a known end.
var hotSpotsOwn = regexp.MustCompile(`VM \(.*mode.*\)`)

func number(text string) int {
	n, _ := strconv.ParseInt(text, 0, 64) // an optional part is empty
	return int(n)
}

func hexadecimal(text string) Address {
	n, _ := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64) // likewise
	return Address(n)
}

// take reports whether a line belongs to a dump.
func (p *dumpParser) take(line string, stamp time.Time) bool {
	if p.takeJSON(line) {
		return true
	}
	if line == "" {
		p.closed, p.foreign, p.previous = true, false, ""
		return false
	}
	if frame, isFrame := parseFrame(line); isFrame {
		return p.frame(frame)
	}
	if p.matches(preludeLines, line) {
		return false
	}
	if p.time.IsZero() && (p.dump == nil || strings.HasPrefix(line, "Full ")) {
		p.time = stamp
	}
	if p.matches(dumpLines, line) ||
		p.openName != "" && strings.Contains(line, `" `) && p.matches(dumpLines, p.openName+"\n"+line) {
		p.previous, p.foreign, p.openName = "", false, ""
		return true
	}
	const longestName = 4096
	switch p.previous, p.foreign = line, false; {
	case line[0] == '"' && strings.Contains(line, " tid=") || strings.HasPrefix(line, "at ") && p.thread != nil && !p.closed:
		p.noteStrange(line)
	case line[0] == '"' && strings.Count(line, `"`) == 1:
		p.openName = line
	case p.openName != "" && len(p.openName) < longestName:
		p.openName += "\n" + line
	}
	return false
}

func (p *dumpParser) matches(kinds []lineKind, line string) bool {
	for _, k := range kinds {
		if strings.IndexByte(k.starts, line[0]) < 0 {
			continue
		}
		if match := k.pattern.FindStringSubmatch(line); match != nil {
			k.take(p, match)
			return true
		}
	}
	return false
}

func (p *dumpParser) begin(vm string) *Dump {
	p.dump = &Dump{Time: p.time, PID: p.pid, VM: cmp.Or(vm, p.vm), Source: p.source}
	p.time, p.pid, p.vm, p.thread, p.listed = time.Time{}, 0, "", nil, map[threadKey]bool{}
	*p.all = append(*p.all, p.dump)
	return p.dump
}

func (p *dumpParser) current() *Dump {
	if p.dump == nil {
		p.begin("")
	}
	return p.dump
}

func (p *dumpParser) finish() {
	if p.json != nil {
		p.endJSON()
	}
}

func (p *dumpParser) noteStrange(line string) {
	d := p.current()
	d.strange, d.firstStrange = d.strange+1, cmp.Or(d.firstStrange, line)
}

func (p *dumpParser) noteGap(why string) {
	if p.thread != nil {
		p.thread.Gap = cmp.Or(p.thread.Gap, why)
	}
}

func (p *dumpParser) add(t *Thread) {
	key := threadKey{t.ID, t.NID, t.Address}
	if p.dump == nil || p.listed[key] || p.dump.JNI != nil {
		p.begin("")
	}
	if len(p.dump.Threads) == 0 && p.dump.VM == "" && t.Address != 0 {
		p.dump.headless, p.dump.endless = true, true
	}
	p.listed[key], p.dump.Threads = true, append(p.dump.Threads, t)
	p.thread, p.closed, p.inOwned = t, false, false
}

func (p *dumpParser) hotSpotHeading(match []string) {
	t := &Thread{Name: match[1]}
	var activity []string
	for word := range strings.FieldsSeq(match[2]) {
		key, value, _ := strings.Cut(word, "=")
		// The VM prints numbers in its locale.
		duration, _ := time.ParseDuration(strings.Replace(value, ",", ".", 1))
		switch {
		case word[0] == '#':
			t.ID, t.Java = int64(number(word[1:])), true
		case word == "daemon":
			t.Daemon, t.Java = true, true
		case word == "virtual":
			t.Virtual, t.Daemon = true, true
		case key == "prio":
			t.Priority = number(value)
		case key == "os_prio":
			t.Nice = number(value)
		case key == "cpu":
			t.CPU = duration
		case key == "elapsed":
			t.Age = duration
		case key == "tid":
			t.Address = hexadecimal(value)
		case key == "nid":
			t.NID = number(value)
		case strings.HasPrefix(word, "[0x"):
			t.LastSP = hexadecimal(strings.Trim(word, "[]"))
		case value == "" && word[0] != '[':
			activity = append(activity, word)
		}
	}
	t.Activity = strings.Join(activity, " ")
	p.add(t)
}

// beanHeading takes a name, an id, a state, what it waits for, and the id of who has that.
func (p *dumpParser) beanHeading(match []string) {
	t := &Thread{Name: match[1], ID: int64(number(match[2])), State: runtime.State(match[3]), Java: true}
	t.awaited, t.ownerID = parseObject(match[4]), int64(number(match[5]))
	t.Daemon = strings.HasPrefix(match[0][len(t.Name)+2:], " daemon")
	p.add(t)
	p.dump.endless, p.dump.HasLocks = false, true
}

// listHeading is for Thread.dump_to_file.
func (p *dumpParser) listHeading(match []string) {
	if p.vm != "" {
		p.begin("")
	}
	p.add(&Thread{
		ID: int64(number(match[1])), Name: match[2], Virtual: match[3] != "", State: runtime.State(match[4]), Java: true,
	})
	p.dump.HasLocks = match[4] != ""
}

func (p *dumpParser) state(match []string) {
	if t := p.thread; t != nil {
		t.State, t.Reason, t.awaited = runtime.State(match[1]), match[2], parseObject(match[3])
		p.dump.HasLocks = true
	}
}

func (p *dumpParser) mounted(match []string) {
	t := p.thread
	if t == nil {
		return
	}
	if t.Carrying == nil {
		t.Carrying = &Thread{ID: int64(number(match[2])), Java: true, Virtual: true, Daemon: true}
	}
	if match[1] == "Mounted" {
		p.thread, p.closed = t.Carrying, false
	}
}

var throwable = regexp.MustCompile(`\w(Exception|Error|Throwable)\b|^Caused by: |^\.\.\. \d+ `)

// frame leaves out the stack traces that the application has logged in the midst of the dump.
func (p *dumpParser) frame(f runtime.Frame) bool {
	if p.previous != "" {
		if p.foreign = p.closed || p.thread == nil || throwable.MatchString(p.previous); p.foreign && !p.closed {
			p.noteGap("another stack trace is mixed into it")
		}
	}
	if p.previous = ""; p.foreign || p.thread == nil {
		return false
	}
	p.thread.Frames, p.closed = append(p.thread.Frames, f), false
	return true
}

// dashed takes a lock. What follows an empty line and is none may be any list in a log.
func (p *dumpParser) dashed(match []string) {
	t, text := p.thread, match[1]
	if t == nil || text == "None" || strings.Contains(text, "<no object reference") ||
		strings.Contains(text, "lock is eliminated") {
		return
	}
	lock, owner, isLock := parseLock(text)
	switch {
	case !isLock && !p.closed:
		p.noteStrange(match[0])
	case !isLock:
	case p.inOwned:
		t = cmp.Or(t.Carrier, t)
		t.Owned = append(t.Owned, lock.Object)
	case len(t.Frames) > 0 && lock.State != "":
		top := &t.Frames[len(t.Frames)-1]
		top.Locks, t.ownerID = append(top.Locks, lock), cmp.Or(t.ownerID, owner)
	}
}
