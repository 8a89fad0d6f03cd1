package sa

import (
	"context"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/rules"
)

// diagnose takes one look, as deep as there is.
func (d *heapDump) diagnose(ctx context.Context, options DiagnoseOptions) (*Diagnosis, error) {
	if options.For > 0 {
		return nil, errNothingToWatch
	}
	diagnosis := &Diagnosis{Samples: 1}
	return whole(diagnosis, d.reader.examineGraph(ctx, &diagnosis.Partial, owning, func(m *moment) error {
		subject := d.reader.subject(m)
		l := subject.Look(look.Depth{Links: true}, nil)
		l.OfHeapDump, l.Heap = true, subject.Answer(look.HeapQuestions{Errors: true, Retainer: true})
		verdict := rules.Judge([]*look.Look{l})
		diagnosis.Findings, diagnosis.Notes = findingsOf(verdict.Findings), findingsOf(verdict.Notes)
		diagnosis.Checked = []string{
			verdict.Checked[0],
			"cycles of java.util.concurrent locks, but not of monitors, whose owners a heap dump does not have",
			"memory errors, and what holds most of the heap",
		}
		d.noteMonitors(m.Partial)
		return nil
	}))
}
