package sa

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/query"
)

// A sieve is a query at work on one goroutine.
type sieve struct {
	*Query
	// expressions are by clause, and nil for those that are left out.
	expressions []*query.Expression
	limit       int
	// kept counts the rows and groups of all sieves.
	kept    *atomic.Int64
	total   tallied
	skipped int64
	groups  map[string]*tallied
	rows    []row
}

type tallied struct {
	count, bytes int64
	sum          query.Sum
}

type row struct {
	heap.Header
	order query.Result
}

func (s *sieve) compile(scope query.Scope) (err error) {
	s.expressions = make([]*query.Expression, len(s.clauses()))
	for i, source := range s.clauses() {
		if source != "" && err == nil {
			s.expressions[i], err = query.Compile(source, scope)
		}
	}
	return err
}

func (s *sieve) take(o heap.Header) error {
	var results [firstShowClause]query.Result
	for c := range firstShowClause {
		e := s.expressions[c]
		if e == nil {
			continue
		}
		result, has, err := e.Of(o.Object)
		if !has || result.IsNull() && c <= sumClause {
			s.skipped++
			return err
		}
		if results[c] = result; c != whereClause {
			continue
		}
		if holds, isBool := result.Bool(); !isBool {
			return e.Errorf("a condition must be true or false, and this is %s", result)
		} else if !holds {
			return nil
		}
	}
	if !s.total.add(o, results[sumClause]) {
		return s.expressions[sumClause].Errorf("only numbers have a sum, and this is %s", results[sumClause])
	}
	if s.GroupBy != "" {
		key := results[groupClause].String()
		if s.groups[key] == nil {
			s.groups[key] = &tallied{}
			if err := s.keepOne(); err != nil {
				return err
			}
		}
		s.groups[key].add(o, results[sumClause])
	}
	if !s.listsObjects() {
		return nil
	}
	const slack = 1024
	if s.rows = append(s.rows, row{o, results[sortClause]}); len(s.rows)/2-slack > s.limit {
		s.kept.Add(int64(s.limit - len(s.rows)))
		s.keepFirstRows()
	}
	return s.keepOne()
}

func (t *tallied) add(o heap.Header, amount query.Result) (isNumber bool) {
	t.count, t.bytes = t.count+1, t.bytes+int64(o.Size)
	return amount.IsNull() || t.sum.Add(amount)
}

func (t *tallied) merge(other *tallied) {
	t.count, t.bytes = t.count+other.count, t.bytes+other.bytes
	t.sum.Merge(other.sum)
}

func (s *sieve) keepOne() error {
	if kept := s.kept.Add(1); kept%roomCheckInterval == 0 {
		return roomForInstances(kept)
	}
	return nil
}

func (s *sieve) keepFirstRows() {
	slices.SortFunc(s.rows, func(a, b row) int { return cmp.Or(a.order.Compare(b.order), cmp.Compare(a.Address, b.Address)) })
	s.rows = s.rows[:min(len(s.rows), s.limit)]
}

// merge fails if a step fitted none of the objects of any sieve.
func (s *sieve) merge(others []*sieve) error {
	for _, other := range others {
		s.total.merge(&other.total)
		s.skipped, s.rows = s.skipped+other.skipped, append(s.rows, other.rows...)
		for key, group := range other.groups {
			if own := s.groups[key]; own != nil {
				group.merge(own)
			}
			s.groups[key] = group
		}
	}
	for c, e := range s.expressions[:firstShowClause] {
		if e == nil {
			continue
		}
		copies := []*query.Expression{e}
		for _, other := range others {
			copies = append(copies, other.expressions[c])
			e.Unreadable = cmp.Or(e.Unreadable, other.expressions[c].Unreadable)
		}
		if err := query.Misspelt(copies); err != nil {
			return err
		}
	}
	return nil
}

func (s *sieve) fill(m *moment, list *ObjectList) error {
	if total := s.total.sum.Float(); math.IsNaN(total) || math.IsInf(total, 0) {
		return debugger.Errorf(debugger.Failed, "the sum of `%s` is %v; leave such values out with --where", s.Sum, total)
	}
	list.Count, list.Skipped, list.Columns, list.Sum = &s.total.count, s.skipped, s.Show, s.sumOf(&s.total)
	s.keepFirstRows()
	for _, r := range s.rows {
		listed := instance(r.Object, r.Size)
		if len(s.Show) > 0 {
			values, err := s.show(r.Object)
			if err != nil {
				return err
			}
			listed.Values = &values
		}
		list.Objects = append(list.Objects, listed)
	}
	for c, e := range s.expressions {
		if e == nil {
			continue
		}
		if err := query.Misspelt([]*query.Expression{e}); err != nil && clause(c) >= firstShowClause {
			return err
		}
		m.gap("some objects", e.Unreadable)
	}
	if s.GroupBy != "" {
		list.Groups = s.largestGroups()
	}
	return nil
}

func (s *sieve) sumOf(t *tallied) json.Number {
	if s.Sum == "" {
		return ""
	}
	return json.Number(t.sum.String())
}

// show gives null for a column with a null on the way, since the object's other columns are still worth seeing.
func (s *sieve) show(o oops.Object) (values []Value, err error) {
	for _, e := range s.expressions[firstShowClause:] {
		result, _, err := e.Of(o)
		if err != nil {
			return nil, err
		}
		values = append(values, Value{Type: result.Type(), Text: new(result.String()), Address: result.Object().Address})
	}
	return values, nil
}

func (s *sieve) largestGroups() []ObjectGroup {
	sums := make(map[string]float64, len(s.groups))
	for key, t := range s.groups {
		sums[key] = t.sum.Float()
	}
	keys := slices.SortedFunc(maps.Keys(s.groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(sums[b], sums[a]), cmp.Compare(s.groups[b].count, s.groups[a].count), cmp.Compare(a, b))
	})
	groups := make([]ObjectGroup, min(len(keys), s.limit))
	for i := range groups {
		t := s.groups[keys[i]]
		groups[i] = ObjectGroup{Key: keys[i], Count: t.count, Bytes: t.bytes, Sum: s.sumOf(t)}
	}
	return groups
}
