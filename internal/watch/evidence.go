package watch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"example.com/jvmsa/internal/outfile"
	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// A history is the stacks of the last minutes, as text.
type history []pastDump

type pastDump struct {
	at   time.Time
	text []byte
}

const (
	historyLength = 5 * time.Minute
	historyBytes  = 16 << 20
)

// add leaves out a dump that cannot be had. The diagnosis that follows says why.
func (h *history) add(ctx context.Context, jvm *sa.JVM) {
	dump, err := Glancing(jvm, func() (*sa.ThreadDump, error) { return jvm.Stack(ctx, sa.StackOptions{Group: true}) })
	if err != nil {
		return
	}
	var text bytes.Buffer
	p := report.NewPrinter(&text, false)
	report.Stack(p, dump)
	_ = p.Flush() // it is to memory
	*h = append(*h, pastDump{time.Now(), text.Bytes()})
	size := 0
	for i, past := range slices.Backward(*h) {
		if size += len(past.text); i < len(*h)-1 && (size > historyBytes || time.Since(past.at) > historyLength) {
			*h = slices.Delete(*h, 0, i+1)
			break
		}
	}
}

func (h history) writeTo(w io.Writer) error {
	for _, past := range h {
		if _, err := w.Write(past.text); err != nil {
			return err
		}
	}
	return nil
}

// evidenceName has the name of a file's incident as its group. Those sort by time.
var evidenceName = regexp.MustCompile(`^(\d{8}T\d{6}Z-\d+-[a-z-]+)\.(core\.zst|html|stacks\.txt)$`)

// keep returns the files that it could write. The small ones go first, so that a full disk costs the least.
func (w *Watch) keep(ctx context.Context, s *subject, kind string) (files []string) {
	incident := filepath.Join(w.Dir, fmt.Sprintf("%s-%d-%s", time.Now().UTC().Format("20060102T150405Z"), s.pid, kind))
	write := func(suffix string, fill func(io.Writer) error) bool {
		err := outfile.Write(incident+suffix, false, fill)
		if err == nil {
			files = append(files, incident+suffix)
		} else {
			w.log(Event{Event: Failed, PID: s.pid, Message: fmt.Sprintf("%s: %v", incident+suffix, err)})
		}
		return err == nil
	}
	write(".stacks.txt", s.history.writeTo)
	write(".html", func(out io.Writer) error { return w.Report(ctx, s.JVM, out) })
	for _, noHeap := range []bool{false, true} {
		if write(".core.zst", func(out io.Writer) error {
			packed, err := zstd.NewWriter(out)
			if err != nil {
				return err
			}
			_, err = s.Snapshot(ctx, packed, sa.SnapshotOptions{NoHeap: noHeap, ScratchDir: w.Dir})
			return cmp.Or(err, packed.Close())
		}) {
			break
		}
	}
	return files
}

// prune removes only files with the names that keep gives.
func (w *Watch) prune() error {
	entries, err := os.ReadDir(w.Dir)
	var newer []string
	for _, entry := range slices.Backward(entries) {
		match := evidenceName.FindStringSubmatch(entry.Name())
		if match == nil || slices.Contains(newer, match[1]) {
			continue
		}
		if len(newer) < w.Keep {
			newer = append(newer, match[1])
			continue
		}
		file := filepath.Join(w.Dir, entry.Name())
		if err := os.Remove(file); err != nil {
			return err
		}
		w.log(Event{Event: Removed, Message: file})
	}
	return err
}

// execTime keeps a command that hangs from ending the watch.
const execTime = time.Minute

// exec keeps the target's text out of the command line, where a shell would act on it.
func (w *Watch) exec(ctx context.Context, incident Event) error {
	if w.Exec == "" {
		return nil
	}
	var input bytes.Buffer
	incident.Time = time.Now()
	if err := report.JSONLine(&input, &incident); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, execTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", w.Exec)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &input, os.Stderr, os.Stderr, time.Second
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the command of --exec: %w", err)
	}
	return nil
}
