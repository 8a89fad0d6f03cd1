package debugger

import (
	"time"

	"golang.org/x/sys/unix"
)

// A ThreadID is the kernel's id of a thread.
type ThreadID int

// A Thread is an OS thread at one moment.
type Thread struct {
	ID ThreadID
	// Registers is nil for a thread that could not be stopped.
	Registers *Registers
	// Signal is the one that ended the process, in a core; otherwise zero.
	Signal unix.Signal
}

// Registers are the general registers, laid out as ptrace and cores have them.
type Registers struct {
	R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8 Address
	RAX, RCX, RDX, RSI, RDI                        Address
	// Syscall is the number of the system call in progress, or -1.
	Syscall        int64
	RIP            Address
	CS, Flags      uint64
	RSP            Address
	SS             uint64
	FSBase, GSBase Address
	DS, ES, FS, GS uint64
}

// A ThreadStat is what the kernel has counted for a thread. A core has only some of it.
type ThreadStat struct {
	// Name is cut to 15 bytes.
	Name string `json:"name,omitempty"`
	// State is the letter that ps shows.
	State string        `json:"state,omitempty"`
	Nice  int           `json:"nice,omitempty"`
	CPU   time.Duration `json:"cpu,omitempty"`
	Age   time.Duration `json:"age,omitempty"`
}
