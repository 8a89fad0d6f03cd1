package sa

import (
	"fmt"
	"strings"

	"example.com/jvmsa/sa/internal/graph"
	"example.com/jvmsa/sa/internal/leak"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
)

// A scanner lends the passes over the heap to an analysis.
type scanner struct {
	*JVM
	*moment
}

func (s scanner) Instances(class string) ([]oops.Object, error) {
	found, err := s.instances(s.moment, search{matches: extending(class)})
	objects := make([]oops.Object, len(found))
	for i, o := range found {
		objects[i] = o.Object
	}
	return objects, err
}

// TopRetainer is the first suspect of Leaks.
func (s scanner) TopRetainer() (*look.Retainer, error) {
	owners, err := s.owners(s.moment)
	if err != nil {
		return nil, err
	}
	report := leak.Find(owners.Top, nil)
	if len(report.Suspects) == 0 {
		return nil, nil
	}
	top := report.Suspects[0]
	r := &look.Retainer{Retained: top.Bytes, Live: report.Live.Bytes, Firm: report.Firm}
	if r.Object = fmt.Sprintf("A group of %d %s", top.Count, graph.SourceName(top.Class)); top.Count == 1 {
		r.Object = "One " + graph.SourceName(top.Class)
	}
	if top.Collection != "" {
		r.Object += " in a " + graph.SourceName(top.Collection)
	}
	if r.Holder = strings.Join(top.HeldBy[:min(len(top.HeldBy), 3)], " and "); top.Static {
		r.Holder = "the static field " + r.Holder
	}
	return r, nil
}
