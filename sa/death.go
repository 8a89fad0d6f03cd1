package sa

import (
	"example.com/jvmsa/sa/internal/look"
)

// A Death is how a process ended.
type Death struct {
	// Summary is the cause in one line.
	Summary string `json:"summary"`
	// Signal is the first one, and EndedBy the one that the core records: after any crash, SIGABRT.
	// Signal is empty where the VM gave up by itself, and EndedBy where it has not ended yet.
	Signal  string `json:"signal"`
	EndedBy string `json:"endedBy,omitempty"`
	// Code is as in "SEGV_MAPERR", and Address that of the fault.
	Code    string   `json:"code,omitempty"`
	Address *Address `json:"address,omitempty"`
	// Sent is true if the signal came from another process.
	Sent bool `json:"sent,omitempty"`
	// Message is the VM's own, or glibc's.
	Message string `json:"message,omitempty"`
	// NID is the OS thread that it happened in.
	NID    int  `json:"nid"`
	Thread *Ref `json:"thread,omitempty"`
	// Registers and Frames are as the first signal found them. Frames are mixed.
	Registers map[string]Address `json:"registers,omitempty"`
	Frames    []Frame            `json:"frames,omitempty"`
}

func deathOf(d *look.Death) *Death {
	if d == nil {
		return nil
	}
	death := &Death{
		Summary: d.Summary(), Signal: look.SignalName(d.First.Signal), EndedBy: look.SignalName(d.Last), Code: d.Code(),
		Sent: d.Sent, Message: d.Message, NID: int(d.NID), Frames: plainFrames(d.Frames),
	}
	if d.Thread != nil {
		death.Thread = &Ref{d.Thread.ID, d.Thread.Name}
	}
	if d.HasAddress() {
		death.Address = &d.First.Address
	}
	for name, value := range d.NamedRegisters {
		if death.Registers == nil {
			death.Registers = map[string]Address{}
		}
		death.Registers[name] = value
	}
	return death
}
