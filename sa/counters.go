package sa

import (
	"context"
	"time"

	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

// A CounterList is the result of Counters.
type CounterList struct {
	Counters []runtime.Counter `json:"counters"`
	Partial
}

// Counters reads the performance counters that jstat shows, without stopping the target.
func (j *JVM) Counters(ctx context.Context) (_ *CounterList, err error) {
	if j.file != nil {
		return nil, j.lacks("performance counters")
	}
	defer contain(&err)()
	list := &CounterList{}
	if list.Counters, err = runtime.Counters(j.running(ctx)); len(list.Counters) == 0 {
		return whole(list, err)
	}
	list.gap("some counters", err)
	return list, nil
}

func startTime(db *types.Database) time.Time {
	counters, _ := runtime.Counters(db) // the VM may keep none
	for _, counter := range counters {
		if counter.Name == "sun.rt.createVmBeginTime" && counter.Value != nil {
			return time.UnixMilli(*counter.Value)
		}
	}
	return time.Time{}
}
