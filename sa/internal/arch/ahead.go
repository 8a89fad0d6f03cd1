package arch

import "iter"

// maxAhead bounds a search of what code may run next, in instructions.
const maxAhead = 600

// Ahead yields the addresses that the code at pc could run on to, those with fewest steps to them first. It goes both
// ways at a branch, and keeps to what inside accepts. A return address stands for its call, so a jump to one is no visit.
func (a *Arch) Ahead(pc Address, inside func(pc Address) bool, m Memory) iter.Seq[Address] {
	return func(yield func(Address) bool) {
		// Only the flow matters here, so all ways share one path.
		p := Path{ConstantIn: None, Memory: m, stored: map[Address]Address{}}
		seen := map[Address]bool{}
		for pending := []Address{pc}; len(pending) > 0 && len(seen) < maxAhead; pending = pending[1:] {
			if p.PC = pending[0]; seen[p.PC] || !inside(p.PC) {
				continue
			}
			seen[p.PC] = true
			if _, followsCall := a.CallBefore(m, p.PC); !followsCall && !yield(p.PC) {
				return
			}
			flow := a.Step(&p)
			if flow.Kind == Call && !yield(p.PC) {
				return
			}
			switch flow.Kind {
			case Next, Call:
				pending = append(pending, p.PC)
			case Branch:
				pending = append(pending, p.PC, flow.Target)
			case Jump:
				pending = append(pending, flow.Target)
			}
		}
	}
}
