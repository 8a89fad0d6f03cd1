package runtime

import "example.com/jvmsa/sa/internal/oops"

// MethodAddress returns where the VM has the frame's Method, or 0 for a frame that is not from a stack.
func (f Frame) MethodAddress() Address {
	if f.source == nil {
		return 0
	}
	return f.source.Method.Address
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
