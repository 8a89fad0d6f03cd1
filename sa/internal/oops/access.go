package oops

// AccessFlags are those of a class, field or method, as in a class file.
type AccessFlags uint16

// The flags that sa has a use for.
const (
	AccPrivate   AccessFlags = 0x0002
	AccStatic    AccessFlags = 0x0008
	AccNative    AccessFlags = 0x0100
	AccInterface AccessFlags = 0x0200
	AccSynthetic AccessFlags = 0x1000
)

// Has reports whether a flag is set.
func (f AccessFlags) Has(flag AccessFlags) bool { return f&flag != 0 }
