package oops

import (
	"example.com/jvmsa/sa/debugger"
)

// CheckLayout tries the layout on objects that every JVM has. Much of it comes from flags and optional
// fields, and one that a new release has dropped would otherwise pass for off, or zero.
// One object that fits is enough, and so is none that can be read: those are cases of damage.
func (u *Universe) CheckLayout() error {
	var misfits int
	for _, name := range []string{"Object", "String", "Thread"} {
		k, err := u.WellKnown(name)
		if err != nil {
			continue
		}
		addr, err := u.mirrorAddress(k)
		if _, readErr := u.Memory.Bytes(addr, u.HeaderSize); err != nil || readErr != nil ||
			u.Memory.RequireWritten(addr) != nil {
			continue
		}
		if u.isMirrorOf(addr, k) {
			return nil
		}
		misfits++
	}
	if misfits < 3 {
		return nil
	}
	return debugger.Errorf(debugger.Unsupported,
		"the JVM's first classes are not where sa expects, with headers of %d bytes and references of %d; "+
			"its heap is damaged, or it needs a newer sa",
		u.HeaderSize, u.RefSize)
}

func (u *Universe) mirrorAddress(k *Klass) (Address, error) {
	reference := k.raw.Mirror
	if u.mirrorHandles {
		var err error
		if reference, err = u.Memory.Pointer(reference); err != nil {
			return 0, err
		}
	}
	return u.Resolve(reference)
}

// isMirrorOf tests a header, and where there are modules a reference too.
func (u *Universe) isMirrorOf(addr Address, k *Klass) bool {
	mirror, _ := u.Object(addr) // then it mirrors nothing
	if mirrored, _ := mirror.Mirrored(); mirrored != k {
		return false
	}
	module, err := mirror.Get("module").Object()
	return debugger.KindOf(err) != debugger.Corrupt && (module.IsNull() || module.Is("java.lang.Module"))
}
