package sa

import (
	"context"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/leak"
	"example.com/jvmsa/sa/internal/oops"
)

// LeaksOptions are all optional.
type LeaksOptions struct {
	// Since is the same JVM at an earlier moment.
	Since *JVM
	// Limit is the most suspects to return. The default is 10.
	Limit int
	// Holders asks for those of the result.
	Holders bool
}

// A Suspect is the objects of one class that are held in one way, with all that they hold in turn.
type Suspect struct {
	// Kind is "collection", "backlog", "thread-local", "class-loader", "soft", "finalizable" or "objects".
	Kind  string `json:"kind"`
	Class string `json:"class"`
	// Count is of the class's objects. Bytes also has what they hold, and the collections that they are in.
	Count int64 `json:"count"`
	Bytes int64 `json:"bytes"`
	// Growth is that of Bytes, and Added that of Count. Both are 0 without an earlier moment.
	Growth int64 `json:"growth"`
	Added  int64 `json:"added"`
	// HeldBy reads as source does, such as Shop.orders.byId.
	HeldBy []string `json:"heldBy"`
	// Collection is the class of the one that they are in, if they are in one.
	Collection string `json:"collection,omitempty"`
	// Example is one of the objects.
	Example Address `json:"example"`
	// Threads counts those that have a value of a ThreadLocal.
	Threads int64 `json:"threads,omitempty"`
	// Mostly is what most of the bytes are, if that is many more objects of another class.
	Mostly *SuspectPart `json:"mostly,omitempty"`
}

// A SuspectPart is some of what a suspect holds.
type SuspectPart struct {
	Class  string `json:"class"`
	HeldBy string `json:"heldBy"`
	Count  int64  `json:"count"`
}

// A SuspectList is the result of Leaks.
type SuspectList struct {
	// Suspects have the likeliest first. No byte is in two of them.
	Suspects []Suspect `json:"suspects"`
	// Live counts the bytes, and Objects the objects, that a full collection would keep.
	Live    int64 `json:"live"`
	Objects int64 `json:"objects"`
	// Compared says that there was an earlier moment, and Growth is that of Live since then.
	Compared bool  `json:"compared"`
	Growth   int64 `json:"growth"`
	// Holders is the whole heap as a tree, if that was asked for.
	Holders *Holding `json:"-"`
	Partial
}

// Leaks says what fills the heap, or what has grown since an earlier moment, and all that hold it.
func (j *JVM) Leaks(ctx context.Context, options LeaksOptions) (*SuspectList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*SuspectList, error) { return j.Leaks(ctx, options) })
	}
	if options.Limit < 0 {
		return nil, debugger.Errorf(debugger.Usage, "the limit cannot be negative")
	}
	list := &SuspectList{Compared: options.Since != nil}
	var earlier *graph.Place
	if list.Compared {
		before, err := j.earlier(options.Since, &list.Partial, func(since *JVM, result *Partial) (err error) {
			earlier, err = since.places(ctx, result)
			return err
		})
		if err != nil {
			return nil, err
		}
		before.forget()
	}
	now, err := j.places(ctx, &list.Partial)
	if err != nil {
		return nil, err
	}
	if options.Holders {
		list.Holders = holdings(now)
	}
	list.fill(leak.Find(now, earlier), options.Limit)
	return list, nil
}

// earlier reads another moment for a comparison, and returns the JVM through which it did.
func (j *JVM) earlier(since *JVM, result *Partial, read func(*JVM, *Partial) error) (*JVM, error) {
	var own Partial
	var err error
	if since.file != nil {
		since, err = fromObjects(since, func(j *JVM) (*JVM, error) { return j, nil })
	}
	if err == nil && since.target.Time().After(j.target.Time()) && !j.Live() {
		own.Gaps = []string{"it is from after the target, so what seems to have grown has shrunk"}
	}
	if err == nil {
		err = read(since, &own)
	}
	if err != nil {
		return nil, fmt.Errorf("the earlier target: %w", err)
	}
	for _, gap := range own.Gaps {
		result.Gaps = append(result.Gaps, "the earlier target: "+gap)
	}
	return since, nil
}

func (l *SuspectList) fill(report leak.Report, limit int) {
	const usualLimit = 10
	if limit == 0 {
		limit = usualLimit
	}
	l.Live, l.Objects, l.Growth = report.Live.Bytes, report.Live.Count, report.Growth.Bytes
	for i, s := range report.Suspects {
		// A stale loader is worth knowing of, however little of the heap it has.
		if i >= limit && (s.Kind != leak.ClassLoader || limit < usualLimit) {
			continue
		}
		suspect := Suspect{
			Kind: string(s.Kind), Class: s.Class, Count: s.Count, Bytes: s.Bytes, HeldBy: s.HeldBy,
			Collection: s.Collection, Example: s.Example, Threads: s.Threads, Mostly: (*SuspectPart)(s.Mostly),
		}
		if l.Compared {
			suspect.Growth, suspect.Added = s.Growth.Bytes, s.Growth.Count
		}
		l.Suspects = append(l.Suspects, suspect)
	}
}

func (j *JVM) places(ctx context.Context, result *Partial) (top *graph.Place, err error) {
	err = j.examineGraph(ctx, result, owning, func(m *moment) error {
		owners, err := j.owners(m)
		if err == nil {
			top = owners.Top
		}
		return err
	})
	return top, err
}

// owners finds them once for a moment.
func (j *JVM) owners(m *moment) (_ *graph.Owners, err error) {
	if set := m.roots(); m.graphs.owners == nil {
		tracer, objects := graph.NewTracer(m.model, set, oops.Strong, j.progress), (*graph.Set)(nil)
		if m.dump != nil {
			objects = m.dump.Objects()
		} else if live, marker, err := j.mark(m, oops.Final); err != nil {
			return nil, err
		} else {
			objects, tracer = live.Set, marker
		}
		if m.graphs.owners, err = tracer.FindOwners(objects, m.dump != nil && m.dump.CutShort); err != nil {
			return nil, err
		}
	}
	m.noteProblems(m.graphs.owners.Tracer())
	return m.graphs.owners, nil
}
