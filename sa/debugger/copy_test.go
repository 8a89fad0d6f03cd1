//go:build linux

package debugger

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// A pageKind is what a page of a made-up process holds.
type pageKind int

const (
	untouchedPage pageKind = iota
	zeroPage
	dataPage
	guardPage
)

// madeUp is an address space of one mapping, with the pagemap that the kernel would give for it.
type madeUp []pageKind

const madeUpStart Address = 0x10000

func (m madeUp) contents(page int) []byte {
	if m[page] != dataPage {
		return make([]byte, pageSize)
	}
	return bytes.Repeat([]byte{byte(page), 1}, pageSize/2)
}

func (m madeUp) read(addr Address, buffer []byte) error {
	for at := 0; at < len(buffer); at += pageSize {
		page := int(addr.Plus(at)-madeUpStart) / pageSize
		if m[page] == guardPage || m[page] == untouchedPage {
			return Errorf(Unreadable, "page %d must not be read", page)
		}
		copy(buffer[at:], m.contents(page))
	}
	return nil
}

func (m madeUp) pagemap() *bytes.Reader {
	entries := make([]byte, madeUpStart/pageSize*WordSize)
	for _, kind := range m {
		entries = binary.LittleEndian.AppendUint64(entries, uint64(min(kind, 1))<<63)
	}
	return bytes.NewReader(entries)
}

func drawRuns[T any](t *rapid.T, values *rapid.Generator[T], label string) (all []T) {
	for _, value := range rapid.SliceOfN(values, 1, 10).Draw(t, label) {
		for range rapid.SampledFrom([]int{1, 2, 5, 70}).Draw(t, "length") {
			all = append(all, value)
		}
	}
	return all
}

func TestACopyHasWhatTheProcessHad(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		pages := madeUp(drawRuns(t, rapid.SampledFrom([]pageKind{untouchedPage, zeroPage, dataPage, guardPage}), "pages"))
		pageAt := func(i int) Address { return madeUpStart.Plus(i * pageSize) }
		c := &Copy{store: &memoryStore{}, mappings: []Mapping{{Range: Range{madeUpStart, pageAt(len(pages))}, Readable: true}}}
		if rapid.Bool().Draw(t, "in a file") {
			file, err := os.Create(filepath.Join(dir, "copy"))
			if err != nil {
				t.Fatal(err)
			}
			c.store = &fileStore{file: file, owned: true}
		}
		defer c.Close()
		l := newLayout(c.mappings, func(m Mapping) []Range { return []Range{m.Range} }, pages.pagemap())
		if err := c.store.grow(l.size); err != nil {
			t.Fatal(err)
		}
		target := &Memory{ctx: context.Background(), source: newPageCache(pages.read)}
		if err := l.fill(target, func() storeWriter { return c.store.writer(func() {}) }); err != nil {
			t.Fatal(err)
		}
		c.extents = l.extents()
		from := rapid.IntRange(0, len(pages)-1).Draw(t, "first kept")
		to := rapid.IntRange(from+1, len(pages)).Draw(t, "end of those kept")
		c.Trim(func(Mapping) []Range { return []Range{{pageAt(from), pageAt(to)}} })

		memory := c.Memory(context.Background())
		isThere := func(i int) bool { return i >= from && i < to && pages[i] != guardPage }
		for i := range pages {
			got, err := memory.Bytes(pageAt(i), pageSize)
			if isThere(i) != (err == nil) || err == nil && !bytes.Equal(got, pages.contents(i)) {
				t.Fatalf("page %d, of kind %d, is wrong: %v", i, pages[i], err)
			}
			if isThere(i) && isThere(i+1) {
				got, err = memory.Bulk(pageAt(i+1)-2, make([]byte, 4))
				if want := slices.Concat(pages.contents(i)[:2], pages.contents(i + 1)[:2]); !bytes.Equal(got, want) {
					t.Fatalf("across the end of page %d there is %v, %v", i, got, err)
				}
			}
		}
	})
}

func TestFreeInCgroup(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"version 1": {
			"memory.limit_in_bytes": "1000", "memory.usage_in_bytes": "900",
			"memory.stat": "active_file 1\nshmem 300\ntotal_inactive_file 150\ntotal_active_file 50\n",
		},
		"version 2": {
			"memory.max": "max", "memory.high": "1000", "memory.current": "900",
			"memory.stat": "file 500\nshmem 300\ninactive_file 150\nactive_file 50\n",
		},
	} {
		dir := t.TempDir()
		for file, text := range files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if free, limited := freeInCgroup(dir); free != 300 || !limited {
			t.Errorf("%s: %d bytes are free, and limited is %v", name, free, limited)
		}
	}
}
