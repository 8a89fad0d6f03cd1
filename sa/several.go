package sa

import (
	"context"
	"slices"

	"example.com/jvmsa/sa/debugger"
)

// OpenAll opens several files as looks at one JVM: thread dumps, or else cores. Their own times order them.
// Diagnose compares them all, and so does Stack for thread dumps. Any other call is of the newest.
func OpenAll(ctx context.Context, targets []string, options Options) (_ *JVM, err error) {
	var all []*JVM
	defer func() {
		for i := 0; err != nil && i < len(all); i++ {
			all[i].Close()
		}
	}()
	for _, target := range targets {
		j, err := Open(ctx, target, options)
		if err != nil {
			return nil, err
		}
		all = append(all, j)
	}
	switch first := all[0]; {
	case len(all) == 1:
		return first, nil
	case !slices.ContainsFunc(all, func(j *JVM) bool { return j.Kind() != ThreadDumpTarget }):
		joined := first.file.(*printedDumps)
		for _, j := range all[1:] {
			more := j.file.(*printedDumps)
			joined.dumps, joined.gaps = append(joined.dumps, more.dumps...), append(joined.gaps, more.gaps...)
		}
		return first, nil
	case slices.ContainsFunc(all, func(j *JVM) bool { return j.Kind() != CoreTarget }):
		return nil, debugger.Errorf(debugger.Usage, "several targets must all be thread dumps, or all be cores")
	case slices.ContainsFunc(all, func(j *JVM) bool { return !j.isSameProcess(ctx, first) }):
		return nil, debugger.Errorf(debugger.Usage, "these cores are of different JVMs; give those of one")
	}
	slices.SortStableFunc(all, func(a, b *JVM) int { return a.target.Time().Compare(b.target.Time()) })
	last := all[len(all)-1]
	last.before = all[:len(all)-1]
	return last, nil
}

func (j *JVM) isSameProcess(ctx context.Context, other *JVM) bool {
	return j.target.PID() == other.target.PID() && startTime(j.running(ctx)).Equal(startTime(other.running(ctx)))
}
