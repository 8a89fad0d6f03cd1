package runtime

import "example.com/jvmsa/sa/internal/oops"

// MethodAddress returns where the VM has the frame's Method, or 0 for a frame that is not from a stack.
func (f Frame) MethodAddress() Address {
	if f.source == nil {
		return 0
	}
	return f.source.Method.Address
}

// Local returns the bits of the variable in a slot, or an object's address. descriptor is its type, as in "I".
// kept is false where the value is optimised out, or may be so. Like Variables, it reads the target.
func (f Frame) Local(slot int, descriptor string) (bits uint64, kept bool, err error) {
	t := oops.TypeOf(descriptor)
	if f.source == nil || t == 0 || slot < 0 || slot >= f.source.Method.Slots() ||
		t.IsWide() && slot+1 == f.source.Method.Slots() {
		return 0, false, nil
	}
	value, kept := f.source.Local(slot, t)
	if !kept || t != oops.Reference {
		return value.Bits(), kept, value.Err()
	}
	o, err := value.Object()
	return uint64(o.Address), true, err
}

// Slots returns the low 32 bits of each variable that the frame has kept, or an object's address. They serve only
// to tell whether any has changed.
func (f Frame) Slots() (values []uint64) {
	for slot := 0; f.source != nil && slot < f.source.Method.Slots(); slot++ {
		// What cannot be read counts as 0.
		if value, kept := f.source.Local(slot, oops.Reference); kept {
			o, _ := value.Object()
			values = append(values, uint64(o.Address))
		} else if value, kept := f.source.Local(slot, oops.Int); kept {
			n, _ := value.Int()
			values = append(values, uint64(n))
		}
	}
	return values
}
