// Package vmlog is -Xlog: HotSpot's unified logging, for the messages that this VM has.
package vmlog

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A Topic is a set of tags.
type Topic int

// The topics.
const (
	GC Topic = iota
	GCStart
	GCHeap
	GCInit
	GCMetaspace
	Safepoint
	ClassLoad
	ClassUnload
	Redefinition
	topicCount
)

var topicTags = [topicCount]string{
	GC: "gc", GCStart: "gc,start", GCHeap: "gc,heap", GCInit: "gc,init", GCMetaspace: "gc,metaspace",
	Safepoint: "safepoint", ClassLoad: "class,load", ClassUnload: "class,unload", Redefinition: "redefine,class,load",
}

// A Log sends messages to the outputs that have asked for their topics.
type Log struct {
	start time.Time
	on    [topicCount]atomic.Bool

	mu      sync.Mutex
	outputs []*output
}

type output struct {
	name       string
	writer     io.Writer
	topics     [topicCount]bool
	decorators []decorator
	// widths keep the columns in line: each is as wide as it has ever been.
	widths [len(decorations)]int
	failed bool
}

// New returns a log without outputs, for a VM that started at a time.
func New(start time.Time) *Log { return &Log{start: start} }

// Configure reads a setting and applies it.
func (l *Log) Configure(text string) error {
	s, err := Parse(text)
	if err != nil {
		return err
	}
	return l.Apply(s)
}

// Apply adds to what earlier settings have chosen.
func (l *Log) Apply(s Setting) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.Disable {
		for _, o := range l.outputs {
			clear(o.topics[:])
		}
	} else if err := l.choose(s); err != nil {
		return err
	}
	for topic := range topicCount {
		l.on[topic].Store(slices.ContainsFunc(l.outputs, func(o *output) bool { return o.topics[topic] }))
	}
	return nil
}

func (l *Log) choose(s Setting) error {
	o, err := l.outputFor(s)
	if err != nil {
		return err
	}
	if s.decorators != nil {
		o.decorators = s.decorators
	}
	for _, one := range s.selections {
		for topic := range topicCount {
			if one.matches(topic) {
				o.topics[topic] = one.wanted
			}
		}
	}
	return nil
}

func (l *Log) outputFor(s Setting) (o *output, err error) {
	if i := slices.IndexFunc(l.outputs, func(o *output) bool { return o.name == s.output }); i >= 0 {
		return l.outputs[i], nil
	}
	o = &output{name: s.output, writer: os.Stdout}
	o.decorators, _ = parseDecorators("uptime,level,tags")
	if s.output == "stderr" {
		o.writer = os.Stderr
	} else if s.output != "stdout" {
		if o.writer, err = openRotating(s, l.start); err != nil {
			return nil, fmt.Errorf("cannot open the log file: %w", err)
		}
	}
	l.outputs = append(l.outputs, o)
	return o, nil
}

// On reports whether anybody reads a topic.
func (l *Log) On(topic Topic) bool { return l.on[topic].Load() }

// OnStdout reports whether standard output has a topic, as -verbose asks.
func (l *Log) OnStdout(topic Topic) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.outputs, func(o *output) bool { return o.name == "stdout" && o.topics[topic] })
}

// Outputs describes each output in a line.
func (l *Log) Outputs() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.outputs {
		line := o.name + " all=off"
		for topic, on := range o.topics {
			if on {
				line += "," + strings.ReplaceAll(topicTags[topic], ",", "+") + "=info"
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Printf writes a line.
func (l *Log) Printf(topic Topic, format string, args ...any) {
	if !l.On(topic) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now, message := time.Now(), fmt.Sprintf(format, args...)
	for _, o := range l.outputs {
		if o.topics[topic] {
			o.write(occasion{now, now.Sub(l.start), topic}, message)
		}
	}
}

func (o *output) write(at occasion, message string) {
	var line []byte
	for _, d := range o.decorators {
		text := decorations[d].text(at)
		o.widths[d] = max(o.widths[d], len(text))
		line = fmt.Appendf(line, "[%-*s]", o.widths[d], text)
	}
	if len(line) > 0 {
		line = append(line, ' ')
	}
	_, err := o.writer.Write(append(append(line, message...), '\n'))
	if err != nil && !o.failed {
		fmt.Fprintln(os.Stderr, "jvm warning: Log messages are being lost:", err)
	}
	o.failed = err != nil
}
