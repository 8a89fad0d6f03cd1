package sa

import (
	"context"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/oops"
)

// examineGraph is examineFor for work on the graph of objects. A file never changes, so its moment is kept with
// all that was worked out of it, and a later call of the shell starts from there.
func (j *JVM) examineGraph(ctx context.Context, result *Partial, work job, read func(*moment) error) (err error) {
	if j.Live() {
		return j.examineFor(ctx, result, work, read)
	}
	defer func() {
		// What a cancelled call has read has errors in it.
		if ctx.Err() != nil {
			j.forget()
		}
	}()
	if j.dump != nil {
		return j.dump.examine(ctx, result, read)
	}
	defer contain(&err)()
	if j.call.Context = ctx; j.kept == nil {
		stop, err := j.target.Stop(ctx, 0)
		if err != nil {
			return err
		}
		if j.kept, err = newMoment(stop, j.tables.At(stop.Memory(&j.call)), nil); err != nil {
			j.kept = nil
			return err
		}
	}
	m := j.kept
	m.Partial = result
	m.Gaps = append(m.Gaps, m.stop.Caveats...)
	m.noteCollection()
	if err = read(m); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	result.Gaps = withoutRepeats(result.Gaps)
	return err
}

// A currentCall is the context of whichever call is using the kept moment.
type currentCall struct{ context.Context }

func (j *JVM) forget() {
	if j.kept != nil {
		j.kept.graphs.close()
		j.kept = nil
	}
}

// graphs are what has been worked out of a moment's objects.
type graphs struct {
	// marked is by the weakest kind of reference that was followed.
	marked     [oops.Weak + 1]*graph.Live
	dominators *graph.Tree
	owners     *graph.Owners
}

func (g *graphs) close() {
	g.dominators.Close()
	g.owners.Close()
	*g = graphs{}
}
