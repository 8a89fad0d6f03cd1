//go:build linux

package debugger

import (
	"errors"

	"golang.org/x/sys/unix"
)

// read fills buffer from the process.
func (p *process) read(addr Address, buffer []byte) error {
	for len(buffer) > 0 {
		via, local := p.member(), []unix.Iovec{{Base: &buffer[0], Len: uint64(len(buffer))}}
		n, err := unix.ProcessVMReadv(via, local, []unix.RemoteIovec{{Base: uintptr(addr), Len: len(buffer)}}, 0)
		if errors.Is(err, unix.EFAULT) || err == nil && n == 0 {
			return Errorf(Unreadable, "nothing readable is mapped at %v", addr)
		}
		// Another goroutine may have changed it already.
		if errors.Is(err, unix.ESRCH) && (p.changeVia() || p.member() != via) {
			continue
		}
		if err != nil {
			return p.explain(err)
		}
		addr, buffer = addr.Plus(n), buffer[n:]
	}
	return nil
}
