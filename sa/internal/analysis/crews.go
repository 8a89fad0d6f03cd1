package analysis

import (
	"slices"

	"example.com/jvmsa/sa/internal/look"
)

// soloKinds find the threads that serve a queue alone, and are in no pool.
var soloKinds = []func(*observer, thread) *look.Crew{
	(*observer).timerCrew, (*observer).finalizerCrew, (*observer).dispatcherCrew, (*observer).awtCrew,
}

func (o *observer) crews() (crews []*look.Crew) {
	for _, pool := range o.Pools() {
		crews = append(crews, pool.kind.crews(o, pool)...)
	}
	for _, t := range o.platformThreads() {
		for _, kind := range soloKinds {
			if crew := kind(o, t); crew != nil {
				crews = append(crews, crew)
			}
		}
	}
	crews = append(crews, o.homeMadeCrews()...)
	return slices.DeleteFunc(crews, func(crew *look.Crew) bool { return len(crew.Workers) == 0 })
}

func (o *observer) crewOf(pool *Pool) *look.Crew {
	serving := func(threads []thread) []*look.Thread {
		return o.all(slices.DeleteFunc(slices.Clone(threads), func(t thread) bool { return slices.Contains(pool.standing, t) }))
	}
	return &look.Crew{
		Name: "the pool " + pool.Name, Workers: serving(pool.Workers), Busy: serving(pool.busy),
		Maximum: pool.Maximum - len(pool.standing), Queued: pool.Queued,
	}
}

func (o *observer) soloCrew(kind look.CrewKind, role string, t thread, busy bool) *look.Crew {
	worker := o.thread(t)
	crew := &look.Crew{Kind: kind, Name: role + " " + worker.Quoted(), Workers: []*look.Thread{worker}, Maximum: 1}
	if busy {
		crew.Busy = crew.Workers
	}
	return crew
}
