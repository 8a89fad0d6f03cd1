package text

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"example.com/jvmsa/sa/runtime"
)

// jsonLines gathers a dump of Thread.dump_to_file -format=json,
// whose schema is in the documentation of HotSpotDiagnosticMXBean.
type jsonLines struct {
	text  bytes.Buffer
	depth int
}

// takeJSON reports whether a line belongs to such a dump.
func (p *dumpParser) takeJSON(line string) bool {
	if p.json == nil {
		if !strings.HasPrefix(strings.TrimLeft(line, "{ "), `"threadDump"`) {
			return false
		}
		p.json = &jsonLines{}
		line = "{" + strings.TrimLeft(line, "{ ")
	}
	if line == "" || !strings.ContainsAny(line[:1], `"{}[]`) {
		return false
	}
	p.json.text.WriteString(line)
	for i, quoted := 0, false; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '{' && !quoted:
			p.json.depth++
		case c == '}' && !quoted:
			p.json.depth--
		}
	}
	if p.json.depth <= 0 {
		p.endJSON()
	}
	return true
}

type jsonThread struct {
	// A number is in quotes up to JDK 26.
	Tid, Carrier         json.Number
	Name, State          string
	Virtual              bool
	Stack                []string
	BlockedOn, WaitingOn string
	ParkBlocker          struct {
		Object string
		Owner  json.Number
	}
	MonitorsOwned []struct {
		Depth int
		Locks []string
	}
}

// endJSON reads token by token, so that a dump that is cut short gives the threads that it has.
func (p *dumpParser) endJSON() {
	d, tokens := p.begin(""), json.NewDecoder(&p.json.text)
	if p.json.depth > 0 {
		d.Gaps = append(d.Gaps, "the dump is cut short, so some threads may be missing")
	}
	p.json, p.dump = nil, nil
	carriers := map[int64]*Thread{}
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		// A value that cannot be read ends the loop at its next turn, or is left out.
		switch token {
		case "processId":
			var pid json.Number
			_ = tokens.Decode(&pid)
			d.PID = number(pid.String())
		case "time":
			var stamp time.Time
			_ = tokens.Decode(&stamp)
			d.Time = stamp
		case "runtimeVersion":
			_ = tokens.Decode(&d.VM)
		case "threads":
			_, err := tokens.Token()
			for err == nil && tokens.More() {
				var raw jsonThread
				if err = tokens.Decode(&raw); err == nil {
					t := raw.thread()
					d.Threads = append(d.Threads, t)
					d.HasLocks = t.State != ""
					carriers[int64(number(raw.Carrier.String()))] = t
				}
			}
			if err != nil {
				d.Gaps = append(d.Gaps, "some threads could not be read: "+err.Error())
				return
			}
		}
	}
	for _, t := range d.Threads {
		if t.ID != 0 {
			t.Carrying = carriers[t.ID]
		}
	}
}

func (raw *jsonThread) thread() *Thread {
	t := &Thread{
		ID: int64(number(raw.Tid.String())), Name: raw.Name, State: runtime.State(raw.State), Java: true, Virtual: raw.Virtual,
		awaited: parseObject(cmp.Or(raw.BlockedOn, raw.WaitingOn, raw.ParkBlocker.Object)),
		ownerID: int64(number(raw.ParkBlocker.Owner.String())),
	}
	for _, line := range raw.Stack {
		f, isFrame := parseFrame("at " + line)
		if !isFrame {
			t.Gap = "a frame is not understood: " + line
		}
		t.Frames, t.Virtual = append(t.Frames, f), t.Virtual || f.Class == "java.lang.VirtualThread" && f.Method == "run"
	}
	for _, owned := range raw.MonitorsOwned {
		for _, object := range owned.Locks {
			if owned.Depth >= 0 && owned.Depth < len(t.Frames) && object != "" {
				f := &t.Frames[owned.Depth]
				f.Locks = append(f.Locks, runtime.Lock{State: runtime.Locked, Object: parseObject(object)})
			}
		}
	}
	return t
}
