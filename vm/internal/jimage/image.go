// Package jimage reads lib/modules, the file in which a JDK keeps the classes
// and resources of its modules.
//
// The file is a header, a perfect hash table from names to locations, the
// locations, their strings, and then the resources.
package jimage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
	"syscall"
	"unsafe"
)

const (
	magic          = 0xcafedada
	version        = 1 << 16
	headerSize     = 7 * 4
	hashMultiplier = 0x01000193
)

var order = binary.NativeEndian

var errDamaged = errors.New("the module image is damaged")

// An Image is an open module image. It is safe for concurrent use. The strings
// and bytes that it returns are read-only, and valid until Close.
type Image struct {
	mapping   []byte
	redirects []byte
	offsets   []byte
	locations []byte
	strings   []byte
	resources []byte
}

// Open maps an image into memory.
func Open(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < headerSize {
		return nil, fmt.Errorf("%s: not a module image", path)
	}
	mapping, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	image := &Image{mapping: mapping}
	if err := image.readHeader(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), image.Close())
	}
	return image, nil
}

func (m *Image) readHeader() error {
	word := func(i int) int { return int(order.Uint32(m.mapping[4*i:])) }
	if word(0) != magic {
		return errors.New("not a module image")
	}
	if word(1) != version {
		return fmt.Errorf("module image version %d.%d is not supported", word(1)>>16, uint16(word(1)))
	}
	table, locations, text := 4*word(4), word(5), word(6)
	rest := m.mapping[headerSize:]
	if table == 0 || 2*table+locations+text > len(rest) {
		return errDamaged
	}
	m.redirects, rest = rest[:table], rest[table:]
	m.offsets, rest = rest[:table], rest[table:]
	m.locations, rest = rest[:locations], rest[locations:]
	m.strings, m.resources = rest[:text], rest[text:]
	return nil
}

// Close unmaps the image.
func (m *Image) Close() error { return syscall.Munmap(m.mapping) }

// Resource returns the content of a resource such as java/lang/Object.class. The
// error is fs.ErrNotExist when the module has none of that name.
func (m *Image) Resource(module, name string) ([]byte, error) {
	found, ok := m.find("/", module, "/", name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return m.content(found)
}

// Class is Resource for the class with an internal name.
func (m *Image) Class(module, name string) ([]byte, error) { return m.Resource(module, name+".class") }

// ModuleOf returns the module that has classes in a package, such as java/lang.
func (m *Image) ModuleOf(pkg string) (module string, ok bool) {
	found, ok := m.find("/packages/", strings.ReplaceAll(pkg, "/", "."))
	if !ok {
		return "", false
	}
	// Each module with such a directory has two words: whether it is empty, and its name.
	entries, err := m.content(found)
	for ; err == nil && len(entries) >= 8; entries = entries[8:] {
		if order.Uint32(entries) == 0 {
			return m.text(uint64(order.Uint32(entries[4:]))), true
		}
	}
	return "", false
}

// All yields the module and name of every resource, in no particular order.
func (m *Image) All() iter.Seq2[string, string] {
	return func(yield func(module, name string) bool) {
		for slot := range len(m.offsets) / 4 {
			l := m.location(slot)
			module := m.text(l[moduleName])
			if module == "" || module == "modules" || module == "packages" { // the directory trees
				continue
			}
			if !yield(module, string(m.appendPath(nil, &l)[len(module)+2:])) {
				return
			}
		}
	}
}

func (m *Image) find(path ...string) (location, bool) {
	slots := len(m.offsets) / 4
	slot := hash(hashMultiplier, path) % slots
	switch redirect := int32(order.Uint32(m.redirects[4*slot:])); {
	case redirect > 0:
		slot = hash(uint32(redirect), path) % slots
	case redirect < 0 && int(^redirect) < slots:
		slot = int(^redirect)
	default:
		return location{}, false
	}
	// The hash is perfect only for names that are present.
	l := m.location(slot)
	rest := m.appendPath(make([]byte, 0, 256), &l)
	for _, part := range path {
		if len(rest) < len(part) || string(rest[:len(part)]) != part {
			return location{}, false
		}
		rest = rest[len(part):]
	}
	return l, len(rest) == 0
}

func hash(seed uint32, parts []string) int {
	for _, part := range parts {
		for i := range len(part) {
			seed = seed*hashMultiplier ^ uint32(part[i])
		}
	}
	return int(seed & 0x7fffffff)
}

func (m *Image) text(offset uint64) string {
	if offset >= uint64(len(m.strings)) {
		return ""
	}
	text, _, _ := bytes.Cut(m.strings[offset:], []byte{0})
	return unsafe.String(unsafe.SliceData(text), len(text))
}
