package vmlog

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A decorator is an index into decorations, which are in the order that a line has them.
type decorator int

// An occasion is when and about what a message is written.
type occasion struct {
	now    time.Time
	uptime time.Duration
	topic  Topic
}

const isoTime = "2006-01-02T15:04:05.000-0700"

var decorations = [...]struct {
	name, short string
	text        func(occasion) string
}{
	{"time", "t", func(o occasion) string { return o.now.Format(isoTime) }},
	{"utctime", "utc", func(o occasion) string { return o.now.UTC().Format(isoTime) }},
	{"uptime", "u", func(o occasion) string { return fmt.Sprintf("%.3fs", o.uptime.Seconds()) }},
	{"timemillis", "tm", func(o occasion) string { return fmt.Sprint(o.now.UnixMilli(), "ms") }},
	{"uptimemillis", "um", func(o occasion) string { return fmt.Sprint(o.uptime.Milliseconds(), "ms") }},
	{"timenanos", "tn", func(occasion) string { return fmt.Sprint(nanoTime(), "ns") }},
	{"uptimenanos", "un", func(o occasion) string { return fmt.Sprint(o.uptime.Nanoseconds(), "ns") }},
	{"hostname", "hn", func(occasion) string { return hostname() }},
	{"pid", "p", func(occasion) string { return strconv.Itoa(os.Getpid()) }},
	{"tid", "ti", func(occasion) string { return strconv.Itoa(unix.Gettid()) }},
	{"level", "l", func(occasion) string { return "info" }},
	{"tags", "tg", func(o occasion) string { return topicTags[o.topic] }},
}

func nanoTime() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every kernel has this clock
	return now.Nano()
}

var hostname = sync.OnceValue(func() string {
	name, _ := os.Hostname() // else it stays empty
	return name
})

func parseDecorators(text string) (chosen []decorator, err error) {
	switch text {
	case "":
		return nil, nil
	case "none":
		return []decorator{}, nil
	}
	for name := range strings.SplitSeq(strings.ToLower(text), ",") {
		before := len(chosen)
		for i, d := range decorations {
			if name == d.name || name == d.short {
				chosen = append(chosen, decorator(i))
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("invalid decorator '%s'", name)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}
