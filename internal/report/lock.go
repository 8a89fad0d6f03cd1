package report

import (
	"fmt"

	"example.com/jvmsa/sa/runtime"
)

var lockPhrases = map[runtime.LockState]string{
	runtime.Locked:     "locked",
	runtime.Entering:   "waiting to lock",
	runtime.WaitingOn:  "waiting on",
	runtime.Reentering: "waiting to re-lock in wait()",
	runtime.ParkedFor:  "parking to wait for ",
	runtime.Eliminated: "eliminated",
}

// LockLine is a lock as a thread dump has it under its frame, made safe.
func LockLine(lock runtime.Lock) string { return Safe(lockLine(lock)) }

func lockLine(lock runtime.Lock) string {
	class := lock.Class
	switch {
	case lock.State == runtime.AwaitingInit:
		return "- waiting on the Class initialization monitor for " + lock.Mirrors
	case lock.Address == 0:
		return "- eliminated <owner is scalar replaced> (a " + class + ")"
	case lock.Mirrors != "":
		class += " for " + lock.Mirrors
	}
	return fmt.Sprintf("- %s <%v> (a %s)", lockPhrases[lock.State], lock.Address, class)
}
