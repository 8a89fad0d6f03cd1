// Package watch looks at JVMs at intervals, and keeps the evidence of each trouble that lasts.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa"
	"example.com/jvmsa/sa/debugger"
)

// A Watch has either a PID or a Match.
type Watch struct {
	PID string
	// Match chooses JVMs by their command lines, for as long as the watch lasts.
	Match        *regexp.Regexp
	Options      sa.Options
	Every, After time.Duration
	// Dir has the files of the newest Keep incidents.
	Dir  string
	Keep int
	// Exec is run by the shell for each incident.
	Exec string
	// Report writes a JVM's page.
	Report func(context.Context, *sa.JVM, io.Writer) error
	Log    func(Event)

	subjects map[int]*subject
	// problems has the last that was logged of each pid, so that none fills the log.
	problems map[int]string
}

// An EventKind is what a line of the log says.
type EventKind string

// The kinds of event.
const (
	Watching  EventKind = "watching"
	Found     EventKind = "finding"
	Incident  EventKind = "incident"
	Recovered EventKind = "recovered"
	Exited    EventKind = "exited"
	Removed   EventKind = "removed"
	Failed    EventKind = "error"
)

// An Event is a line of the log.
type Event struct {
	Time time.Time `json:"time"`
	// Event is "watching", "finding", "incident", "recovered", "exited", "removed" or "error".
	Event   EventKind `json:"event"`
	PID     int       `json:"pid,omitempty"`
	Message string    `json:"message"`
	Files   []string  `json:"files,omitzero"`
	*sa.Finding
}

// A subject is a JVM that is watched.
type subject struct {
	*sa.JVM
	pid      int
	troubles troubles
	history  history
}

// Glancing makes some calls without stopping the JVM.
func Glancing[T any](jvm *sa.JVM, calls func() (T, error)) (T, error) {
	defer func(before bool) { jvm.Options.Glance = before }(jvm.Options.Glance)
	jvm.Options.Glance = true
	return calls()
}

// Run ends when ctx does, or when the JVM with the PID has exited.
func (w *Watch) Run(ctx context.Context) error {
	w.subjects, w.problems = map[int]*subject{}, map[int]string{}
	defer func() {
		for _, s := range w.subjects {
			s.Close()
		}
	}()
	if w.Match == nil {
		pid, err := strconv.Atoi(w.PID)
		if err != nil {
			return debugger.Errorf(debugger.Usage, "%q is no pid, and only a running JVM can be watched", w.PID)
		}
		if err := w.open(ctx, pid); err != nil {
			return err
		}
	} else {
		w.log(Event{Event: Watching, Message: "for JVMs that match " + w.Match.String()})
	}
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	for tick := time.Tick(w.Every); w.Match != nil || len(w.subjects) > 0; {
		if err := w.openMatches(ctx); err != nil {
			return err
		}
		for _, pid := range slices.Sorted(maps.Keys(w.subjects)) {
			w.conclude(ctx, w.subjects[pid], w.look(ctx, w.subjects[pid]))
		}
		if w.Match == nil && len(w.subjects) == 0 {
			break
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
	return nil
}

func (w *Watch) log(e Event) {
	e.Time = time.Now()
	w.Log(e)
}

func (w *Watch) complain(pid int, err error) {
	if w.problems[pid] != err.Error() {
		w.problems[pid] = err.Error()
		w.log(Event{Event: Failed, PID: pid, Message: err.Error()})
	}
}

func (w *Watch) open(ctx context.Context, pid int) error {
	jvm, err := sa.Open(ctx, strconv.Itoa(pid), w.Options)
	if err == nil {
		w.subjects[pid] = &subject{JVM: jvm, pid: pid}
		w.log(Event{Event: Watching, PID: pid, Message: fmt.Sprintf("every %v, for a finding that lasts %v", w.Every, w.After)})
	}
	return err
}

// openMatches reads only the command lines of the other processes.
func (w *Watch) openMatches(ctx context.Context) error {
	if w.Match == nil {
		return nil
	}
	pids, err := sa.PIDs()
	maps.DeleteFunc(w.problems, func(pid int, _ string) bool { return !slices.Contains(pids, pid) })
	for _, pid := range pids {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // then it has exited
		if w.subjects[pid] != nil ||
			!w.Match.MatchString(strings.ReplaceAll(strings.TrimRight(string(line), "\x00"), "\x00", " ")) {
			continue
		}
		if err := w.open(ctx, pid); err != nil && ctx.Err() == nil {
			w.complain(pid, err)
		}
	}
	return err
}

func (w *Watch) conclude(ctx context.Context, s *subject, err error) {
	switch {
	case ctx.Err() != nil:
	case err == nil:
		delete(w.problems, s.pid)
	case s.Exited():
		s.Close()
		delete(w.subjects, s.pid)
		w.log(Event{Event: Exited, PID: s.pid, Message: "the JVM has gone"})
	default:
		w.complain(s.pid, err)
	}
}

// look stops the JVM only when a finding has lasted, and then first to confirm it.
func (w *Watch) look(ctx context.Context, s *subject) error {
	diagnose := func() (*sa.Diagnosis, error) { return s.Diagnose(ctx) }
	s.history.add(ctx, s.JVM)
	d, err := Glancing(s.JVM, diagnose)
	if err != nil {
		return err
	}
	now := time.Now()
	began, ended := s.troubles.note(d.Findings, now, max(w.After, 2*w.Every))
	for _, f := range began {
		w.log(Event{Event: Found, PID: s.pid, Message: f.Kind + ": " + f.Summary, Finding: &f})
	}
	if ended > 0 && len(s.troubles) == 0 {
		w.log(Event{Event: Recovered, PID: s.pid, Message: "there are no findings now"})
	}
	if !s.troubles.due(now, w.After) {
		return nil
	}
	sure, err := diagnose()
	if err != nil {
		return err
	}
	f, confirmed := s.troubles.firstNew(sure.Findings)
	if !confirmed {
		s.troubles.settle(false, time.Now())
		return nil
	}
	s.troubles.note(slices.Concat(d.Findings, sure.Findings), now, w.After)
	incident := Event{Event: Incident, PID: s.pid, Message: f.Kind + ": " + f.Summary, Finding: &f}
	incident.Files = w.keep(ctx, s, f.Kind)
	// On a full disk the command is still run, and once only.
	s.troubles.settle(true, time.Now())
	w.log(incident)
	return cmp.Or(w.prune(), w.exec(ctx, incident))
}
