package runtime

// A State is a name of java.lang.Thread.State.
type State string

// The states of a thread.
const (
	StateNew          State = "NEW"
	StateRunnable     State = "RUNNABLE"
	StateBlocked      State = "BLOCKED"
	StateWaiting      State = "WAITING"
	StateTimedWaiting State = "TIMED_WAITING"
	StateTerminated   State = "TERMINATED"
)

// A Status is a thread's state in more detail, as the bits that JVMTI defines.
type Status int

const (
	alive        Status = 0x001
	terminated   Status = 0x002
	runnable     Status = 0x004
	indefinitely Status = 0x010
	withTimeout  Status = 0x020
	sleeping     Status = 0x040
	inObjectWait Status = 0x100
	parked       Status = 0x200
	onMonitor    Status = 0x400
)

// State is what Thread.getState returns.
func (s Status) State() State {
	switch {
	case s&runnable != 0:
		return StateRunnable
	case s&onMonitor != 0:
		return StateBlocked
	case s&indefinitely != 0:
		return StateWaiting
	case s&withTimeout != 0:
		return StateTimedWaiting
	case s&terminated != 0:
		return StateTerminated
	case s&alive == 0:
		return StateNew
	}
	return StateRunnable
}

// Reason says why a thread is not running, as thread dumps do, or is empty.
func (s Status) Reason() string {
	switch {
	case s&sleeping != 0:
		return "sleeping"
	case s&parked != 0:
		return "parking"
	case s&(inObjectWait|onMonitor) != 0:
		return "on object monitor"
	}
	return ""
}
