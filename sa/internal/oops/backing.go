package oops

// A backing is where a universe's objects and classes are kept: a VM's memory, or a [Store].
// Everything else that is known of Java's values is built on it, and so holds for both.
type backing interface {
	object(addr Address) (Object, error)
	// field and element read without looking at what a reference leads to.
	field(o Object, f Field) (bits uint64, err error)
	element(array Object, index int) (bits uint64, err error)
	// elements are little-endian.
	elements(array Object, count int) ([]byte, error)
	length(array Object) (int, error)
	size(o Object) (int, error)
	mirrored(mirror Object) (*Klass, error)

	mirror(k *Klass) (Object, error)
	loader(k *Klass) (Address, error)

	// mayHold is false for an address at which no object can be.
	mayHold(addr Address) bool
	err() error
}

// MayHold is a cheap test that rules out most addresses at which there is no object.
func (u *Universe) MayHold(addr Address) bool { return u.backing.mayHold(addr) }

// Err reports why every read now fails, if it does.
func (u *Universe) Err() error { return u.backing.err() }

func (u *Universe) value(t BasicType, bits uint64, err error) Value {
	if t == Reference && err == nil {
		return ValueOf(u.Object(Address(bits)))
	}
	return Value{Type: t, bits: bits, err: err}
}
