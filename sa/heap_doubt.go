package sa

import (
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/internal/roots"
	"example.com/jvmsa/sa/runtime"
)

// parse returns every object of a heap that can be parsed, and why a walk by their headers alone might go astray.
func (m *moment) parse(collector heap.Parsable) (*heap.Parsed, heap.Doubt, error) {
	regions, err := collector.Regions()
	if err != nil {
		return nil, heap.Doubt{}, err
	}
	tlabs, err := roots.TLABs(m.model, m.vm)
	m.gap("some allocation buffers", err)
	var doubt heap.Doubt
	for _, tlab := range tlabs {
		if tlab.Outside {
			doubt.Allocating++
		}
	}
	parsed := heap.Parse(m.model.Universe, regions, tlabs)
	doubt.Unloaded = m.model.Heap.Collections > 0 && parsed.KeepsDead() && m.mayHaveUnloaded()
	return parsed, doubt, nil
}

func (m *moment) mayHaveUnloaded() bool {
	counters, _ := runtime.Counters(m.db) // without them it cannot be ruled out
	return !slices.ContainsFunc(counters, func(c runtime.Counter) bool {
		return c.Name == "java.cls.unloadedClasses" && c.Value != nil && *c.Value == 0
	})
}

// allObjects is parse, with the reachable objects to steer the walk wherever there is doubt.
func (j *JVM) allObjects(m *moment, collector heap.Parsable) (heap.Objects, error) {
	parsed, doubt, err := m.parse(collector)
	if err != nil {
		return nil, err
	}
	// In the middle of a collection, references are worth less than headers.
	if doubt == (heap.Doubt{}) || m.model.Heap.Collecting {
		return parsed, nil
	}
	live, _, err := j.mark(m, oops.Weak)
	if err != nil {
		return nil, err
	}
	parsed.Steer(live, doubt)
	return parsed, nil
}
