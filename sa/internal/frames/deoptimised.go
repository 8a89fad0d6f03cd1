package frames

import (
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/types"
)

// When the VM turns a compiled frame into interpreted ones, it writes zeros for the variables that the compiler
// dropped (vframeArrayElement::unpack_on_stack), and leaves no mark on the frames. On-stack replacement does
// the like in the other direction. So a zero is believed only in a variable that is still live, or in a frame
// that cannot have been compiled.

// unlessDropped withholds a value that may stand for a dropped one.
func unlessDropped(value oops.Value, m *oops.Method, bci, slot int, mayHaveBeenCompiled func() bool) (oops.Value, bool) {
	if !value.IsZero() {
		return value, true
	}
	live, err := bytecode.IsLive(m, bci, slot)
	if err != nil {
		return oops.Unreadable(err), true
	}
	if live || !mayHaveBeenCompiled() {
		return value, true
	}
	return oops.Value{}, false
}

func always() bool { return true }

// deoptimisation is what a platform thread records of the frames that it has rebuilt.
type deoptimisation struct {
	_ types.Struct `vm:"JavaThread"`
	// Current is set while the new frames are laid out and filled, and Last for ever after.
	Current Address `vm:"_vframe_array_head"`
	Last    Address `vm:"_vframe_array_last"`
	Mounted Address `vm:"_vthread,optional"`
}

func (f *interpretedFrame) isBeingRebuilt() bool {
	if f.chunk != nil {
		return false
	}
	thread, err := types.Read[deoptimisation](f.u.DB, f.place.Thread)
	return err == nil && thread.Current != 0
}

// isOnInnocentThread reports whether the frame's thread has never rebuilt one. A virtual thread may have had any carrier.
func (f *interpretedFrame) isOnInnocentThread() bool {
	if f.chunk != nil {
		return false
	}
	thread, err := types.Read[deoptimisation](f.u.DB, f.place.Thread)
	if err != nil || thread.Last != 0 {
		return false
	}
	current, err := f.u.InHandle(thread.Mounted)
	return err == nil && !current.Is("java.lang.VirtualThread")
}

// mayHaveBeenCompiled is true unless the thread or the methods show otherwise.
func (f *interpretedFrame) mayHaveBeenCompiled() bool {
	if f.isOnInnocentThread() {
		return false
	}
	if !compilesOnlyWhatIsHot(f.u.DB) {
		return true
	}
	// It may have been inlined into any of the interpreted frames that lead to it.
	const maxInlineDepth = 128
	for depth := 0; f != nil; depth++ {
		if depth == maxInlineDepth || !isCold(f.method) {
			return true
		}
		f = f.caller
	}
	return false
}

// compilesOnlyWhatIsHot is false with -Xcomp, lowered thresholds, or the profiles of an AOT cache.
func compilesOnlyWhatIsHot(db *types.Database) bool {
	const usualNotifyLog, lowestThreshold = 7, 1000
	interprets, _ := db.Enabled("UseInterpreter") // what cannot be read shows nothing
	notifyLog, _ := db.IntFlag("Tier0InvokeNotifyFreqLog")
	threshold, _ := db.IntFlag("CompileThreshold")
	replays, err := db.Enabled("AOTReplayTraining")
	return interprets && notifyLog >= usualNotifyLog && threshold >= lowestThreshold && !replays && err == nil
}

// isCold reports whether a method has run too little for the VM to have thought of compiling it.
func isCold(m *oops.Method) bool {
	// A counter has a few bits of state below its count, so this is at most 32 calls or loops.
	const few = 64
	db := m.Universe().DB
	method, err := types.Read[struct {
		_        types.Struct `vm:"Method"`
		Profile  Address      `vm:"_method_data"`
		Code     Address      `vm:"_code"`
		Counters Address      `vm:"_method_counters"`
	}](db, m.Address)
	if err != nil || method.Profile != 0 || method.Code != 0 {
		return false
	}
	if method.Counters == 0 {
		return true
	}
	counters, err := types.Read[struct {
		_     types.Struct `vm:"MethodCounters"`
		Calls uint32       `vm:"_invocation_counter._counter"`
		Loops uint32       `vm:"_backedge_counter._counter"`
	}](db, method.Counters)
	return err == nil && counters.Calls < few && counters.Loops < few
}
