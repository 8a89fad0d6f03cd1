package debugger

import (
	"sync"
	"sync/atomic"
)

// generationPages is 8 MB. The cache keeps two generations, so a page that is still in use stays.
const generationPages = 2048

// A pageCache saves a system call for each small read of a page already seen.
type pageCache struct {
	read func(Address, []byte) error

	// recent answers most reads without the lock. A page has one place in it.
	recent [recentPages]atomic.Pointer[cachedPage]

	mu           sync.Mutex
	pages, older map[Address]*cachedPage
}

// recentPages is prime, since the VM aligns its areas alike.
const recentPages = 509

type cachedPage struct {
	addr Address
	data []byte
}

func newPageCache(read func(Address, []byte) error) *pageCache {
	return &pageCache{read: read, pages: map[Address]*cachedPage{}}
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
	slot := &c.recent[addr/pageSize%recentPages]
	page := slot.Load()
	if page == nil || page.addr != addr {
		var err error
		if page, err = c.find(addr); err != nil {
			return nil, err
		}
		slot.Store(page)
	}
	return page.data, nil
}

func (c *pageCache) find(addr Address) (*cachedPage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if page, ok := c.pages[addr]; ok {
		return page, nil
	}
	page := c.older[addr]
	if page == nil {
		page = &cachedPage{addr, make([]byte, pageSize)}
		if err := c.read(addr, page.data); err != nil {
			return nil, err
		}
	}
	if len(c.pages) == generationPages {
		c.pages, c.older = make(map[Address]*cachedPage, generationPages), c.pages
	}
	c.pages[addr] = page
	return page, nil
}
