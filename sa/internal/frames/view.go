package frames

import "example.com/jvmsa/sa/debugger"

// lenientMemory is an arch.Memory.
type lenientMemory struct{ memory *debugger.Memory }

func (m lenientMemory) Word(addr uint64) uint64 {
	word, _ := m.memory.Pointer(Address(addr)) // a guess of 0 fails
	return uint64(word)
}

func (m lenientMemory) Bytes(addr uint64, n int) []byte {
	data, err := m.memory.Bytes(Address(addr), n)
	if err != nil {
		return nil
	}
	return data
}

// A view is a walk as an architecture sees it: an arch.Stack.
type view struct{ *walk }

func (v view) Word(addr uint64) uint64         { return lenientMemory{v.u.Memory}.Word(addr) }
func (v view) Bytes(addr uint64, n int) []byte { return lenientMemory{v.u.Memory}.Bytes(addr, n) }

func (v view) Above(sp uint64, words int) []uint64 {
	if !v.IsOnStack(sp) {
		return nil
	}
	data := v.Bytes(sp, min(int(uint64(v.bounds.End)-sp)/debugger.WordSize, words)*debugger.WordSize)
	all := make([]uint64, len(data)/debugger.WordSize)
	for i := range all {
		all[i] = debugger.DecodeUint(data[i*debugger.WordSize:][:debugger.WordSize])
	}
	return all
}

func (v view) IsOnStack(addr uint64) bool { return v.bounds.Contains(Address(addr)) }
func (v view) IsGenerated(pc uint64) bool { return v.code.Contains(Address(pc)) }
func (v view) FollowsCall(pc uint64) bool { return v.followsCall(Address(pc)) }

// FollowsCallToC rules out the return addresses that calls of Java methods have left behind, where C frames now lie.
func (v view) FollowsCallToC(pc uint64) bool {
	target, found := v.callBefore(Address(pc))
	return found && !v.code.Contains(target) && Address(pc) != v.CallStubReturn
}

// callBefore decodes the call that returns to an address in the code cache, if there is one.
func (w *walk) callBefore(addr Address) (target Address, found bool) {
	if !w.code.Contains(addr) {
		return 0, false
	}
	to, found := w.arch.CallBefore(view{w}, uint64(addr))
	return Address(to), found
}

func (w *walk) followsCall(addr Address) bool {
	_, found := w.callBefore(addr)
	return found
}
