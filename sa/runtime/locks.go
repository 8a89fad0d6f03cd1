package runtime

import (
	"cmp"

	"example.com/jvmsa/sa/internal/frames"
	"example.com/jvmsa/sa/internal/oops"
)

// A LockState says what a frame has to do with an object.
type LockState string

// The states of a lock.
const (
	Locked     LockState = "locked"
	Entering   LockState = "waiting-to-lock"
	WaitingOn  LockState = "waiting-on"
	Reentering LockState = "waiting-to-relock"
	ParkedFor  LockState = "parking"
	// Eliminated is a lock that the compiler proved needless.
	Eliminated LockState = "eliminated"
	// AwaitingInit is for a class that another thread is initialising. The object is the class's mirror.
	AwaitingInit LockState = "waiting-for-initialization"
)

// An Object is a Java object.
type Object struct {
	// Address is 0 for one that the compiler never allocated.
	Address Address `json:"address"`
	Class   string  `json:"class"`
	// Mirrors names the class that a java.lang.Class stands for.
	Mirrors string `json:"mirrors,omitempty"`
}

func describeObject(o oops.Object) Object {
	if o.Klass == nil {
		return Object{}
	}
	described := Object{Address: o.Address, Class: o.Klass.Name}
	if class, _ := o.Mirrored(); class != nil { // any other object mirrors nothing
		described.Mirrors = class.Name
	}
	return described
}

// A Lock is an object that a frame holds or waits for.
type Lock struct {
	State LockState `json:"state"`
	Object
}

func (t *JavaThread) locks(f frames.Frame, top bool) ([]Lock, error) {
	var locks []Lock
	var entering Address
	var waitErr error
	// A carrier's own top frame waits for nothing but its virtual thread.
	if top && t.Mounted == nil {
		var wait *Wait
		if wait, waitErr = t.waitAt(&f); wait != nil && wait.State == Entering {
			entering = wait.Address
		} else if wait != nil {
			locks = append(locks, wait.Lock)
		}
	}
	monitors, err := f.Monitors()
	for _, m := range monitors {
		lock := Lock{Locked, describeObject(m.Object)}
		switch {
		case m.Eliminated:
			lock.State = Eliminated
		case m.Object.Address == entering:
			lock.State, entering = Entering, 0
		}
		locks = append(locks, lock)
	}
	if entering != 0 {
		// No frame has a record of a monitor that JNI or a compiled native method enters.
		object, objectErr := t.vm.model.Object(entering)
		locks, err = append([]Lock{{Entering, describeObject(object)}}, locks...), cmp.Or(err, objectErr)
	}
	return locks, cmp.Or(waitErr, err)
}
