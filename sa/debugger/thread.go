package debugger

import (
	"syscall"
	"time"
)

// A ThreadID is the kernel's id of a thread.
type ThreadID int

// A Thread is an OS thread at one moment.
type Thread struct {
	ID ThreadID
	// InnerID is its id in its own pid namespace. It is set only in a glance, where registers do not identify it.
	InnerID ThreadID
	// Registers is nil for a thread that could not be stopped, and on any architecture but x86-64. See [Thread.CPU].
	Registers *Registers
	// Signal is the one that ended the process, in a core; otherwise zero. Its number is that of Linux, on any host.
	Signal syscall.Signal
	// Cause says more about Signal, where the core does.
	Cause *SignalInfo

	cpu *CPU
	// callLine is the file that has the system call of a thread which was left asleep.
	callLine string
}

// SignalInfo is the kernel's account of a signal.
type SignalInfo struct {
	Signal syscall.Signal
	// Code is positive for a fault, and otherwise says how a process sent the signal.
	Code int
	// Address is that of a fault, and Sender the pid that sent any other signal.
	Address Address
	Sender  int
}

// signalInfoSize covers the part of siginfo_t that decodeSignalInfo reads.
const signalInfoSize = 24

func decodeSignalInfo(data []byte) *SignalInfo {
	if len(data) < signalInfoSize {
		return nil
	}
	info := &SignalInfo{Signal: syscall.Signal(DecodeUint(data[:4])), Code: int(int32(DecodeUint(data[8:12])))}
	if info.Code > 0 {
		info.Address = Address(DecodeUint(data[16:24]))
	} else {
		info.Sender = int(DecodeUint(data[16:20]))
	}
	return info
}

// Registers are the general registers of x86-64, laid out as ptrace and cores have them.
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
	// Queued is the time that it was ready to run, and waited for a processor.
	Queued time.Duration `json:"queued,omitempty"`
}
