package sa

import (
	"cmp"
	"encoding/json"
	"math"
	"sync/atomic"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/query"
)

// A Query has expressions over an object's fields, each of which may be empty. docs/heap.md has the language.
// With Sum or GroupBy, the objects themselves are listed only if there is Show or Sort too.
type Query struct {
	Where string
	Show  []string
	Sum   string
	// GroupBy counts the objects by its value.
	GroupBy string
	// Sort has numbers from the largest, and text from the first.
	Sort string
}

// An ObjectGroup is the objects for which a query's GroupBy has one value.
type ObjectGroup struct {
	Key   string `json:"key"`
	Count int64  `json:"count"`
	// Bytes are those of the objects themselves.
	Bytes int64       `json:"bytes"`
	Sum   json.Number `json:"sum,omitempty"`
}

// A clause indexes the expressions of a query.
type clause int

const (
	whereClause clause = iota
	sumClause
	groupClause
	sortClause
	firstShowClause
)

func (q *Query) clauses() []string {
	return append([]string{q.Where, q.Sum, q.GroupBy, q.Sort}, q.Show...)
}

func (q *Query) listsObjects() bool { return q.Sum+q.GroupBy == "" || q.Sort != "" || len(q.Show) > 0 }

func (q *Query) checkSyntax() error {
	if q == nil {
		return nil
	}
	for i, source := range q.clauses() {
		if err := query.CheckSyntax(source); err != nil && (source != "" || clause(i) >= firstShowClause) {
			return err
		}
	}
	return nil
}

// query runs a copy of the expressions on each core.
func (j *JVM) query(
	m *moment, class *oops.Klass, matches func(*oops.Klass) bool, options ObjectsOptions, list *ObjectList,
) error {
	loaded, _ := m.model.Loaded() // the walk has the gap
	scope := query.Scope{
		Classes: []*oops.Klass{class},
		Find:    func(name string) (*oops.Klass, error) { return m.findClass(ClassName{Name: name}) },
	}
	for _, k := range loaded {
		if matches(k) {
			scope.Classes = append(scope.Classes, k)
		}
	}
	matches = oneAtATime(matches)
	var kept atomic.Int64
	sieves, visitors := make([]*sieve, heap.Walkers()), make([]heap.Visitor, heap.Walkers())
	for i := range sieves {
		s := &sieve{Query: options.Query, limit: cmp.Or(options.Limit, math.MaxInt), kept: &kept, groups: map[string]*tallied{}}
		if err := s.compile(scope); err != nil {
			return err
		}
		isWanted := byClass(matches)
		sieves[i], visitors[i] = s, func(_ *heap.Reader, o heap.Header) error {
			if !isWanted(o.Klass) {
				return nil
			}
			return s.take(o)
		}
	}
	if err := j.eachObject(m, options.Live, visitors...); err != nil {
		return err
	}
	if err := sieves[0].merge(sieves[1:]); err != nil {
		return err
	}
	return sieves[0].fill(m, list)
}
