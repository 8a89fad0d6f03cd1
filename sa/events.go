package sa

import (
	"context"
	"time"
)

// An Event is an entry in one of the VM's own logs, which keep only their last few.
type Event struct {
	// Log is as in "Internal exceptions" or "GC Heap History".
	Log string `json:"log"`
	// Time counts from the start of the JVM.
	Time time.Duration `json:"timeNanos"`
	// Thread is the address of the VM's thread, if the entry has one.
	Thread Address `json:"thread,omitempty"`
	Text   string  `json:"text"`
}

// An EventList is the result of Events.
type EventList struct {
	Events []Event `json:"events"`
	Partial
}

// Events reads the logs that an hs_err file ends with, oldest entry first.
func (j *JVM) Events(ctx context.Context) (*EventList, error) {
	if j.file != nil {
		return fromFile(j, "the VM's events", func(s eventSource) (*EventList, error) { return s.events(ctx) })
	}
	list := &EventList{}
	return whole(list, j.examine(ctx, &list.Partial, func(m *moment) error {
		events, err := j.subject(m).Events()
		for _, event := range events {
			list.Events = append(list.Events, Event(event))
		}
		return err
	}))
}
