package text

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// A Crash is an hs_err log. Its sections are those of VMError::report (vmError.cpp), and any may be missing.
type Crash struct {
	PID                           int
	Time                          time.Time
	Uptime                        time.Duration
	Version, VM, Library, GC      string
	Command                       string
	Options                       []string
	Death                         *look.Death
	Threads                       []CrashedThread
	Flags                         []runtime.Flag
	Events                        []Event
	Heap, Metaspace, Code         Use
	Resident, Limit, LimitedUsage int64
	// Whole means that it has its last lines, and HasBody more than the header, which the VM also prints on stdout.
	Whole, HasBody bool

	text string
}

// A CrashedThread is one in a log's list.
type CrashedThread struct {
	Type, Name, Mode string
	Address          Address
	NID              int
	Daemon, Java     bool
}

// An Event is an entry in one of the VM's logs.
type Event struct {
	Log    string
	Time   time.Duration
	Thread Address
	Text   string
}

// Use is in bytes.
type Use struct{ Used, Committed, Limit int64 }

// crashLines gathers the last log of one writer.
type crashLines struct {
	text strings.Builder
	open bool
	// inHeader is set until the first section. The header's lines all start with a sign.
	inHeader bool
}

// longestCrash is many times what a JVM with thousands of threads and mappings writes.
const longestCrash = 64 << 20

var (
	crashStart = regexp.MustCompile(
		`^# (?:A fatal error has been detected by|There is insufficient memory for) the Java Runtime Environment`)
	crashSection = regexp.MustCompile(`^-+ +(?:S U M M A R Y|T H R E A D|P R O C E S S|S Y S T E M) +-+$`)
)

// take reports whether a line belongs to a log.
func (lines *crashLines) take(line string) bool {
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, "# ") && crashStart.MatchString(line):
		lines.text.Reset()
		lines.open, lines.inHeader = true, true
	case strings.HasPrefix(line, "---") && crashSection.MatchString(line):
		lines.open, lines.inHeader = true, false
	case line == "END." || strings.HasPrefix(line, "Full thread dump"):
		lines.open = false
	}
	if !lines.open || lines.inHeader && !strings.HasPrefix(line, "#") || lines.text.Len() > longestCrash {
		return false
	}
	lines.text.WriteString(line + "\n")
	return true
}

// find returns the groups of the first lines that match, which are empty if none does.
func find(text, pattern string) []string {
	compiled := regexp.MustCompile("(?m)" + pattern)
	if match := compiled.FindStringSubmatch(text); match != nil {
		return match
	}
	return make([]string, compiled.NumSubexp()+1)
}

func findAll(text, pattern string) [][]string {
	return regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1)
}

// section returns the lines after a title, up to an empty one.
func (c *Crash) section(title string) string {
	_, rest, _ := strings.Cut(c.text, "\n"+title)
	_, rest, _ = strings.Cut(rest, "\n")
	lines, _, _ := strings.Cut("\n"+rest, "\n\n")
	return lines + "\n"
}

func (lines *crashLines) parse() *Crash {
	if lines.text.Len() == 0 {
		return nil
	}
	c := &Crash{text: "\n" + lines.text.String(), HasBody: !lines.inHeader}
	c.Whole = strings.Contains(c.text, "\nvm_info: ")
	c.readDescription()
	c.readThreads()
	c.readFlags()
	c.readEvents()
	c.readMemory()
	c.Death = c.readDeath()
	return c
}

var collectors = map[string]string{
	"g1 gc": "G1", "garbage-first": "G1", "parallel gc": "Parallel", "PSYoungGen": "Parallel", "serial gc": "Serial",
	"def new generation": "Serial", "concurrent mark sweep gc": "CMS", "par new generation": "CMS", "z gc": "ZGC",
	"shenandoah gc": "Shenandoah", "epsilon gc": "Epsilon",
}

func (c *Crash) readDescription() {
	c.PID = number(find(c.text, `^#.* pid=(\d+)`)[1])
	version := find(c.text, `^# JRE version:.*\((\S+)\) \(build (.*)\)`)
	c.Version = cmp.Or(version[2], version[1])
	c.VM = cmp.Or(find(c.text, `^vm_info: (.*)`)[1], find(c.text, `^# Java VM: (.*)`)[1])
	c.Library = find(c.text, `^[0-9a-f]+-[0-9a-f]+ .* (/.*/libjvm\.so)`)[1]
	c.GC = collectors[cmp.Or(find(c.text, `^# Java VM: .*, ([\w ]+ gc),`)[1],
		find(c.section("Heap:"), `garbage-first|PSYoungGen|\w+ new generation`)[0])]
	c.Command, c.Options = find(c.text, `^java_command: (.*)`)[1], strings.Fields(find(c.text, `^jvm_args: (.*)`)[1])
	if c.Command == "" {
		words := strings.Fields(find(c.text, `^Command Line: (.*)`)[1])
		main := slices.IndexFunc(append(words, ""), func(word string) bool { return !strings.HasPrefix(word, "-") })
		c.Options, c.Command = words[:main], strings.Join(words[main:], " ")
	}
	// Zones have no names that a program could rely on, so any other than UTC is taken for this machine's.
	when, zone := find(c.text, `^[Tt]ime: (\w+ \w+ +\d+ [\d:]+ \d+)( UTC)?`), time.Local
	if when[2] != "" {
		zone = time.UTC
	}
	c.Time, _ = time.ParseInLocation(time.ANSIC, when[1], zone)
	c.Uptime = seconds(find(c.text, `elapsed time: ([\d.,]+) seconds`)[1])
}

func seconds(text string) time.Duration {
	d, _ := time.ParseDuration(strings.Replace(text, ",", ".", 1) + "s") // it may be missing
	return d
}

const threadLine = `0x([0-9a-f]+)\)?:? +(?:\(exited\) )?(\w+)(?: "(.*)")? +(daemon )?.*?(?:\[_thread_(\w+), |\[)id=(\d+)`

func parseThread(match []string) CrashedThread {
	return CrashedThread{
		Address: hexadecimal(match[1]), Type: match[2], Name: cmp.Or(match[3], match[2]), Daemon: match[4] != "",
		Mode: strings.ReplaceAll(match[5], "_", " "), Java: match[5] != "", NID: number(match[6]),
	}
}

func (c *Crash) readThreads() {
	for _, match := range findAll(c.section("Java Threads:")+c.section("Other Threads:"), `^(?:=>)?`+threadLine) {
		c.Threads = append(c.Threads, parseThread(match))
	}
}

// readFlags has those that are not at their defaults, which a log lists from JDK 11 on.
func (c *Crash) readFlags() {
	for _, m := range findAll(c.section("[Global flags]"), `^(\w+) +(\w+) +:?= (.*?) *\{[^{]*\} \{(.*)\}$`) {
		c.Flags = append(c.Flags, runtime.Flag{Type: m[1], Name: m[2], Value: m[3], Origin: m[4]})
	}
}

func (c *Crash) readEvents() {
	entry := regexp.MustCompile(`(?s)^([\d.,]+) (?:Thread 0x([0-9a-f]+) +)?(.*)`)
	for _, title := range findAll(c.text, `^(.+) \(\d+ events\):$`) {
		for _, text := range strings.Split(c.section(title[0]), "\nEvent: ")[1:] {
			if m := entry.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
				c.Events = append(c.Events, Event{title[1], seconds(m[1]), hexadecimal(m[2]), m[3]})
			}
		}
	}
	slices.SortStableFunc(c.Events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
}

// size takes a number with its unit, as in "512K" or "1.50 MB".
func size(text string) int64 {
	m := find(text, `([\d.]+) ?([KkMG]?)`)
	shift := map[string]int{"K": 10, "k": 10, "M": 20, "G": 30}[m[2]]
	amount, _ := strconv.ParseFloat(m[1], 64) // it may be missing
	return int64(math.Ldexp(amount, shift))
}

func (c *Crash) readMemory() {
	heap := c.section("Heap:")
	for _, m := range findAll(heap, `total (?:reserved \w+, committed )?(\w+), used (\w+)`) {
		c.Heap.Committed, c.Heap.Used = c.Heap.Committed+size(m[1]), c.Heap.Used+size(m[2])
	}
	if m := find(heap, `ZHeap +used (\w+), capacity (\w+)`); m[0] != "" {
		c.Heap = Use{Used: size(m[1]), Committed: size(m[2])}
	}
	if m := find(heap, `(\w+) committed, (\w+) used`); m[0] != "" {
		c.Heap = Use{Used: size(m[2]), Committed: size(m[1])}
	}
	c.Heap.Limit = cmp.Or(int64(number(find(c.text, ` MaxHeapSize +:?= (\d+)`)[1])),
		size(find(c.text, `^[Hh]eap address: \w+, size: (\d+ MB)`)[1]))
	metaspace := find(c.text, `^Metaspace +used (\w+),(?: capacity \w+,)? committed (\w+)`)
	c.Metaspace = Use{Used: size(metaspace[1]), Committed: size(metaspace[2])}
	code := findAll(c.text, `^CodeHeap .*size=(\d+K)b used=(\d+K)b`)
	if code == nil {
		code = findAll(c.text, `^CodeCache: size=(\d+K)b,? used=(\d+K)b`)
	}
	for _, m := range code {
		c.Code.Limit, c.Code.Used = c.Code.Limit+size(m[1]), c.Code.Used+size(m[2])
	}
	c.Resident = size(find(c.text, `^Resident Set Size: (\d+K)`)[1])
	c.Limit = size(find(c.text, `^memory_limit(?:_in_bytes)?: (\d+(?: k)?)$`)[1])
	c.LimitedUsage = size(find(c.text, `^memory_usage(?:_in_bytes)?: (\d+(?: k)?)$`)[1])
}
