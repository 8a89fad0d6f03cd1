package debugger

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// read fills buffer from the process.
func (p *process) read(addr Address, buffer []byte) error {
	for len(buffer) > 0 {
		local := []unix.Iovec{{Base: &buffer[0], Len: uint64(len(buffer))}}
		n, err := unix.ProcessVMReadv(p.pid, local, []unix.RemoteIovec{{Base: uintptr(addr), Len: len(buffer)}}, 0)
		if errors.Is(err, unix.EFAULT) || err == nil && n == 0 {
			return Errorf(Unreadable, "nothing readable is mapped at %v", addr)
		}
		if err != nil {
			return p.explain(err)
		}
		addr, buffer = addr.Plus(n), buffer[n:]
	}
	return nil
}

// generationPages is 8 MB. The cache keeps two generations, so a page that is still in use stays.
const generationPages = 2048

// A pageCache saves a system call for each small read of a page already seen.
type pageCache struct {
	read func(Address, []byte) error

	mu           sync.Mutex
	pages, older map[Address][]byte
}

func newPageCache(read func(Address, []byte) error) *pageCache {
	return &pageCache{read: read, pages: map[Address][]byte{}}
}

func (c *pageCache) view(addr Address, n int) ([]byte, error) {
	if n > 2*pageSize {
		return c.bulk(addr, make([]byte, n))
	}
	var joined []byte
	for {
		page, err := c.page(addr.page())
		if err != nil {
			return nil, err
		}
		part := page[addr-addr.page():]
		if joined == nil && n <= len(part) {
			return part[:n:n], nil
		}
		if joined = append(joined, part[:min(len(part), n-len(joined))]...); len(joined) == n {
			return joined, nil
		}
		addr = addr.Plus(len(part))
	}
}

func (c *pageCache) bulk(addr Address, scratch []byte) ([]byte, error) {
	if err := c.read(addr, scratch); err != nil {
		return nil, err
	}
	return scratch, nil
}

func (c *pageCache) page(addr Address) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if page, ok := c.pages[addr]; ok {
		return page, nil
	}
	page := c.older[addr]
	if page == nil {
		page = make([]byte, pageSize)
		if err := c.read(addr, page); err != nil {
			return nil, err
		}
	}
	if len(c.pages) == generationPages {
		c.pages, c.older = make(map[Address][]byte, generationPages), c.pages
	}
	c.pages[addr] = page
	return page, nil
}
