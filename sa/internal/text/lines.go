// Package text reads what JVMs print: thread dumps and hs_err logs, as people save them.
package text

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/jvmsa/sa/debugger"
)

// Address is a place in the JVM's memory. In some dumps it is an object's identity hash.
type Address = debugger.Address

const (
	// longestLine is where a line is cut. None that a JVM prints for a thread or a frame comes near it.
	longestLine = 1 << 16
	// mostKept bounds the bytes of the lines that belong to dumps. All others are forgotten as they are read.
	mostKept = 1 << 30
	// quietAfter is how many other lines may come between two of a dump's.
	quietAfter = 2000
)

func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Recognises reports whether the start of a file is text. A log that was truncated while it was open starts with zeros.
func Recognises(head []byte) bool {
	plain, _ := io.ReadAll(decoded(bytes.NewReader(head))) // the head may end within a character
	const strayZeros = 2
	return len(head) > 0 && bytes.Count(bytes.TrimLeft(plain[:min(len(plain), 1024)], "\x00"), []byte{0}) <= strayZeros
}

// Contents are what one file has.
type Contents struct {
	Dumps []*Dump
	// Crash is the last of the file's hs_err logs, or nil.
	Crash *Crash
	// Broken is why the file could not be read to its end.
	Broken error
}

// A reader gives each line to the parser of whoever wrote it, since a log may have the lines of several JVMs.
type reader struct {
	Contents
	writers map[string]*writer
	// awake counts down the lines that are looked at closely, and before has the last few of the others.
	awake  int
	before [4][]byte
	seen   int
	kept   int64
}

// A writer is one source of lines.
type writer struct {
	dumps dumpParser
	crash crashLines
	// prefix is what stands before its lines, where that is none of the known kinds.
	prefix *regexp.Regexp
}

// Read takes memory only for what belongs to a dump or a crash.
func Read(ctx context.Context, input io.Reader) (*Contents, error) {
	r := &reader{writers: map[string]*writer{}}
	lines := bufio.NewReaderSize(decoded(input), longestLine)
	for inLongLine := false; ; r.seen++ {
		line, err := lines.ReadSlice('\n')
		if r.seen%(1<<16) == 0 || err != nil {
			if err := r.check(ctx); err != nil {
				return nil, err
			}
		}
		// After the zeros of a truncated log, there is a line.
		if !inLongLine || len(line) > 0 && line[0] == 0 {
			r.take(line)
		}
		if inLongLine = errors.Is(err, bufio.ErrBufferFull); err != nil && !inLongLine {
			if !errors.Is(err, io.EOF) {
				r.Broken = err
			}
			return r.finish(), nil
		}
	}
}

func (r *reader) check(ctx context.Context) error {
	if r.kept > mostKept {
		return debugger.Errorf(debugger.Unsupported,
			"its thread dumps have over %d MiB, the limit; cut out those that matter", mostKept>>20)
	}
	return ctx.Err()
}

// The words of the lines with which a dump or a crash may be first met. Those of a thread's heading come with a quote.
var (
	firstLines = bytes.Split([]byte("thread dump|thread\u00a0dump|Java Runtime Env|---  |JVM version is"), []byte("|"))
	headings   = bytes.Split([]byte(` tid=| Id=|" id=|Thread t@|"threadDump|" RUNNABLE|"main"|"Reference Handler`), []byte("|"))
)

func mayStart(line []byte) bool {
	has := func(words []byte) bool { return bytes.Contains(line, words) }
	return slices.ContainsFunc(firstLines, has) || bytes.IndexByte(line, '"') >= 0 && slices.ContainsFunc(headings, has)
}

// take passes over most lines of a large log with a few searches.
func (r *reader) take(line []byte) {
	if r.awake == 0 {
		if !mayStart(line) {
			slot := &r.before[r.seen%len(r.before)]
			*slot = append((*slot)[:0], line[:min(len(line), 256)]...)
			return
		}
		// A dump's time and pid come before its first line.
		for i := range r.before {
			slot := &r.before[(r.seen+i)%len(r.before)]
			r.parse(string(*slot))
			*slot = (*slot)[:0]
		}
		r.awake = 1
	}
	if r.awake--; r.parse(string(line)) {
		r.awake, r.kept = quietAfter, r.kept+int64(len(line))
	}
}

// parse reports whether the line belongs to a dump or a crash.
func (r *reader) parse(line string) bool {
	line, source, stamp := withoutPrefix(tidied(line))
	w := r.writers[source]
	if w == nil {
		const mostWriters = 1000
		if len(r.writers) >= mostWriters {
			return false
		}
		w = &writer{dumps: dumpParser{source: source, all: &r.Dumps}}
		r.writers[source] = w
	}
	line = w.withoutOwnPrefix(line)
	inCrash := w.crash.take(line)
	return w.dumps.take(strings.TrimSpace(line), stamp) || inCrash
}

// tidied has no zeros, and after any name in quotes none of the no-break spaces that a browser puts in a paste.
func tidied(line string) string {
	line = strings.TrimRight(strings.ReplaceAll(line, "\x00", ""), "\r\n")
	afterName := strings.LastIndexByte(line, '"') + 1
	return line[:afterName] + strings.ReplaceAll(line[afterName:], "\u00a0", " ")
}

func (r *reader) finish() *Contents {
	for _, w := range r.writers {
		w.dumps.finish()
		if crash := w.crash.parse(); crash != nil && (r.Crash == nil || crash.Time.After(r.Crash.Time)) {
			r.Crash = crash
		}
	}
	r.Dumps = settled(r.Dumps)
	return &r.Contents
}

const isoTime = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")
	// knownPrefix is that of journald or syslog; or of kubectl --prefix or docker compose,
	// and then that of --timestamps or CRI.
	knownPrefix = regexp.MustCompile(`^(?:(?:` + isoTime + `|\pL{3,4}\.? [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)?) ` +
		`([\w.-]+ [\w./@-]+\[\d+\]):(?: |$)` +
		`|(?:(\[pod/\S+\]|[\w.-]+ +\|)(?: |$))?(?:(` + isoTime + `)(?: std(?:out|err) [FP])?(?: |$))?)`)
)

// withoutPrefix also returns who wrote the line, and when, where the prefix says.
func withoutPrefix(line string) (rest, source string, stamp time.Time) {
	if strings.HasPrefix(line, `{"log":`) {
		var docker struct {
			Log  string
			Time time.Time
		}
		if json.Unmarshal([]byte(line), &docker) == nil {
			return strings.TrimRight(docker.Log, "\r\n"), "", docker.Time
		}
	}
	if line == "" || line[0] == '\t' || line[0] == ' ' || line[0] == '"' {
		return line, "", stamp
	}
	if strings.Contains(line, "\x1b") {
		line = colours.ReplaceAllString(line, "")
	}
	match := knownPrefix.FindStringSubmatch(line)
	if match[3] == line {
		// A time by itself is a line of Thread.dump_to_file, or an empty one. The parser takes it for either.
		return line, "", stamp
	}
	stamp, _ = time.Parse(time.RFC3339Nano, match[3]) // there may be none
	rest = line[len(match[0]):]
	// Syslog spells a tab in octal.
	if match[1] != "" && strings.HasPrefix(rest, "#011") {
		rest = "\t" + strings.TrimPrefix(rest, "#011")
	}
	return rest, match[1] + strings.TrimRight(match[2], " |"), stamp
}

var (
	firstWords = regexp.MustCompile(
		`Full thread dump |# (?:A fatal error has been|There is insufficient memory)|"[^"]*" #\d+ .*tid=`)
	numbers = regexp.MustCompile(`\d+`)
)

// withoutOwnPrefix learns any other prefix, such as a service wrapper's, from what stands before a line that is known.
func (w *writer) withoutOwnPrefix(line string) string {
	if w.prefix != nil {
		if at := w.prefix.FindStringIndex(line); at != nil {
			return line[at[1]:]
		}
	}
	if line == "" || line[0] == '\t' || line[0] == '"' {
		return line
	}
	at := firstWords.FindStringIndex(line)
	if at == nil || strings.TrimSpace(line[:at[0]]) == "" || line[at[0]] == '"' && strings.Contains(line[:at[0]], `"`) {
		return line
	}
	shape := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimRight(line[:at[0]], " "), ""))
	w.prefix = regexp.MustCompile("^" + numbers.ReplaceAllLiteralString(shape, `\d+`) + " ?")
	return line[at[0]:]
}
