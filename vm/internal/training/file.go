// Package training carries what the compiler learned in one run over to the next.
package training

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"example.com/jvmsa/vm/internal/rt"
)

// A file is the magic, the version, a checksum of the rest, and then records in gob encoding.
const (
	magic         = "jvmsa training\n\x00"
	formatVersion = 1
	headerSize    = len(magic) + 8
)

// records refer to each other by index.
type records struct {
	Classes      []classRecord
	Methods      []methodRecord
	Compilations []compilationRecord // in the order that the training run wanted them
}

// A className is a name as one of the built-in loaders understands it.
type className struct {
	Loader rt.LoaderKind
	Name   string
}

type classRecord struct {
	Key className
	// Checksum is 0 where the loader is only asked for the class, and does not define it.
	Checksum uint32
}

type methodRecord struct {
	Class            int
	Name, Descriptor string
	Sites            []siteRecord
}

type siteRecord struct {
	BCI             int
	Taken, NotTaken uint32
	Cases           []uint32
	Receivers       []int
	Many            bool
}

type compilationRecord struct {
	Method, EntryBCI, EntryLocks int
	// Initialized are the classes that it needs initialised, and Loaded those that it needs loaded.
	Initialized, Loaded []int
	// Linked means that it called through a site that only the running program can link.
	Linked bool
}

// write replaces a file atomically.
func (r *records) write(path string) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(r); err != nil {
		return err
	}
	header := binary.BigEndian.AppendUint32([]byte(magic), formatVersion)
	header = binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(body.Bytes()))
	temporary, err := os.CreateTemp(filepath.Dir(path), ".training")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(append(header, body.Bytes()...))
	if err := errors.Join(err, temporary.Chmod(0o644), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

var errDamaged = errors.New("it is damaged")

// readBody is the quick part of reading, which finds nearly every bad file.
func readBody(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case len(data) < headerSize || string(data[:len(magic)]) != magic:
		return nil, errors.New("it is not training data of this VM")
	}
	if version := binary.BigEndian.Uint32(data[len(magic):]); version != formatVersion {
		return nil, fmt.Errorf("it has version %d, and this VM reads version %d", version, formatVersion)
	}
	if binary.BigEndian.Uint32(data[len(magic)+4:]) != crc32.ChecksumIEEE(data[headerSize:]) {
		return nil, errDamaged
	}
	return data[headerSize:], nil
}

func decode(body []byte) (*records, error) {
	r := &records{}
	if gob.NewDecoder(bytes.NewReader(body)).Decode(r) != nil {
		return nil, errDamaged
	}
	noClass := func(i int) bool { return i < 0 || i >= len(r.Classes) }
	if slices.ContainsFunc(r.Classes, func(c classRecord) bool { return c.Key.Loader < rt.BootLoader || c.Key.Loader >= rt.OtherLoader }) ||
		slices.ContainsFunc(r.Methods, func(m methodRecord) bool {
			return noClass(m.Class) || slices.ContainsFunc(m.Sites, func(s siteRecord) bool { return slices.ContainsFunc(s.Receivers, noClass) })
		}) ||
		slices.ContainsFunc(r.Compilations, func(c compilationRecord) bool {
			return c.Method < 0 || c.Method >= len(r.Methods) || slices.ContainsFunc(slices.Concat(c.Initialized, c.Loaded), noClass)
		}) {
		return nil, errDamaged
	}
	return r, nil
}

// nameOf reports false for a class that another run cannot find by its name.
func nameOf(c *rt.Class) (name className, findable bool) {
	kind := c.Loader.Kind()
	return className{kind, c.Name}, c.File != nil && !c.Generated && kind != rt.OtherLoader
}
