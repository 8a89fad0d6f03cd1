package frames

import "encoding/binary"

// callBefore decodes the call that returns to an address in the code cache, if there is one. Its target is 0 where only a register had it.
func (w *walk) callBefore(addr Address) (target Address, found bool) {
	const relativeCall, indirect, callRegister = 0xe8, 0xff, 0xd0
	if !w.code.Contains(addr) {
		return 0, false
	}
	switch before, err := w.u.Memory.Bytes(addr.Plus(-5), 5); {
	case err != nil:
		return 0, false
	case before[3] == indirect && before[4]&^7 == callRegister:
		return 0, true
	default:
		return addr.Plus(int(int32(binary.LittleEndian.Uint32(before[1:])))), before[0] == relativeCall
	}
}

func (w *walk) followsCall(addr Address) bool {
	_, found := w.callBefore(addr)
	return found
}

// followsCallToC rules out the return addresses that calls of Java methods have left behind, where C frames now lie.
func (w *walk) followsCallToC(addr Address) bool {
	target, found := w.callBefore(addr)
	return found && !w.code.Contains(target) && addr != w.CallStubReturn
}
