package sa

import "context"

// A Pool is an executor.
type Pool struct {
	// Name is what the names of its threads have in common.
	Name    string  `json:"name"`
	Class   string  `json:"class"`
	Address Address `json:"address"`
	// Threads counts its workers, and Active those that are running a task.
	Threads int `json:"threads"`
	Active  int `json:"active"`
	// Maximum is the most threads that it may have, or the parallelism of a ForkJoinPool.
	Maximum int `json:"maximum"`
	// Queued is -1 for a kind of queue that cannot be counted.
	Queued int `json:"queued"`
	// Completed is nil for all but a ThreadPoolExecutor, since no other counts tasks.
	Completed *int  `json:"completed,omitempty"`
	Workers   []Ref `json:"workers"`
}

// A PoolList is the result of Pools.
type PoolList struct {
	Pools []Pool `json:"pools"`
	Partial
}

// Pools lists the executors that have a thread, which takes no scan of the heap.
func (j *JVM) Pools(ctx context.Context) (*PoolList, error) {
	if j.file != nil {
		return fromFile(j, "pools", func(s poolSource) (*PoolList, error) { return s.pools(ctx) })
	}
	list := &PoolList{}
	return whole(list, j.examineThreads(ctx, &list.Partial, func(m *moment) error {
		for _, p := range j.subject(m).Pools() {
			list.Pools = append(list.Pools, Pool{
				Name: p.Name, Class: p.Object.Klass.Name, Address: p.Object.Address, Threads: len(p.Workers),
				Active: p.Active, Maximum: p.Maximum, Queued: p.Queued, Completed: p.Completed, Workers: refsTo(p.Workers),
			})
		}
		return nil
	}))
}
