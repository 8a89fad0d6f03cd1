package sa

import (
	"context"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/rules"
)

// A Finding is one thing that is wrong with a JVM.
type Finding struct {
	// Kind is "deadlock", "stall", "crash", "out-of-memory" and so on.
	Kind string `json:"kind"`
	// Severity is "critical" where nothing was seen that would end it, "note" for a note, and otherwise "warning".
	Severity string   `json:"severity"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence"`
	// Threads are those at the heart of it, the culprit first.
	Threads []Ref `json:"threads"`
	// Next are the commands that show more, without "sa", and with TARGET for the target.
	Next []string `json:"next"`
	// Chain starts at the end of the waits, and goes on to the threads that are held up.
	Chain []Link `json:"chain,omitempty"`
}

// A Link is some threads of a finding that wait for one thing.
type Link struct {
	Threads []Ref `json:"threads"`
	// Doing is what they wait for, in words that follow their names.
	Doing string `json:"doing"`
	// Behind is the index of the link that they wait for, and -1 for the first.
	Behind int `json:"behind"`
}

// A Diagnosis is the result of Diagnose.
type Diagnosis struct {
	// Findings have the likeliest cause first. A healthy JVM has none.
	Findings []Finding `json:"findings"`
	// Notes are of what may be normal.
	Notes []Finding `json:"notes"`
	// Checked says what was looked at.
	Checked []string `json:"checked"`
	// Samples counts the looks that were taken at the target. With one, nothing is known of what uses the CPU.
	Samples int `json:"samples"`
	// Watched is the time from the first look to the last.
	Watched time.Duration `json:"watchedNanos"`
	// Death is as in Info.
	Death *Death `json:"death,omitempty"`
	Partial
}

// DiagnoseOptions are all optional.
type DiagnoseOptions struct {
	// For is how long to watch a running target. The default is 0.6 s, and up to 5 s more if something seems stuck.
	For time.Duration
	// NoMessages leaves out the messages of the application's exceptions, which may be private.
	NoMessages bool
}

// Diagnose says why the JVM hangs or died. It stops a running target twice, and again while anything is in doubt.
func (j *JVM) Diagnose(ctx context.Context) (*Diagnosis, error) {
	return j.DiagnoseWith(ctx, DiagnoseOptions{})
}

// DiagnoseWith is Diagnose with options.
func (j *JVM) DiagnoseWith(ctx context.Context, options DiagnoseOptions) (_ *Diagnosis, err error) {
	if j.file != nil {
		return fromFile(j, "what a diagnosis needs", func(s diagnosisSource) (*Diagnosis, error) {
			return s.diagnose(ctx, options)
		})
	}
	defer contain(&err)()
	if options.For > 0 && !j.moving() {
		return nil, errNothingToWatch
	}
	w := j.newWatcher(ctx, options)
	defer w.close()
	judge := w.judge
	if len(j.before) > 0 {
		judge = w.judgeCores
	}
	verdict, err := judge()
	if err != nil {
		return nil, err
	}
	last := w.last()
	return &Diagnosis{
		Findings: findingsOf(verdict.Findings), Notes: findingsOf(verdict.Notes), Checked: verdict.Checked,
		Samples: len(w.looks), Watched: w.window(), Death: deathOf(last.Death), Partial: w.Partial,
	}, nil
}

var errNothingToWatch = debugger.Errorf(debugger.Usage, "there is nothing to watch, since this JVM is not running")

func findingsOf(found []rules.Finding) (findings []Finding) {
	for _, f := range found {
		finding := Finding{
			Kind: string(f.Kind), Severity: string(f.Severity), Summary: f.Summary, Evidence: f.Evidence,
			Threads: refsToSeen(f.Threads), Next: f.Next,
		}
		for _, link := range f.Chain {
			finding.Chain = append(finding.Chain, Link{refsToSeen(link.Threads), link.Doing, link.Behind})
		}
		findings = append(findings, finding)
	}
	return findings
}

func refsToSeen(threads []*look.Thread) []Ref {
	refs := make([]Ref, len(threads))
	for i, t := range threads {
		refs[i] = Ref{t.ID, t.Name}
	}
	return refs
}

func (j *JVM) subject(m *moment) *analysis.Subject {
	return analysis.NewSubject(j.target, m.stop, m.vm, m.model, scanner{j, m}, m.gap)
}
