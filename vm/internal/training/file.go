// Package training carries what the compiler learned in one run over to the next.
package training

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/jvmsa/vm/internal/meta"
)

// A file is the magic, the version, a checksum of the rest, and then records in gob
// encoding. Gob matches fields by name, so one whose zero means "unknown" can be added within a version.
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
	EdenSize     int                 // that the run ended with
}

// A className is a name as one of the built-in loaders understands it.
type className struct {
	Loader meta.LoaderKind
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
	CodeSize         int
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
	if err := errors.Join(err, temporary.Chmod(0o644), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

var errDamaged = errors.New("it is damaged")

// readBody is the quick part of reading, which finds nearly every bad file.
func readBody(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	var header [headerSize]byte
	if _, err := io.ReadFull(file, header[:]); err != nil || string(header[:len(magic)]) != magic {
		return nil, errors.New("it is not training data of this VM")
	}
	if version := binary.BigEndian.Uint32(header[len(magic):]); version != formatVersion {
		return nil, fmt.Errorf("it has version %d, and this VM reads version %d", version, formatVersion)
	}
	body, err := io.ReadAll(file)
	if err != nil || binary.BigEndian.Uint32(header[len(magic)+4:]) != crc32.ChecksumIEEE(body) {
		return nil, errDamaged
	}
	return body, nil
}

func decode(body []byte) (*records, error) {
	r := &records{}
	if gob.NewDecoder(bytes.NewReader(body)).Decode(r) != nil || !r.consistent() {
		return nil, errDamaged
	}
	return r, nil
}

// consistent reports whether every index leads to a record.
func (r *records) consistent() bool {
	ok := true
	within := func(count int, indices ...int) {
		ok = ok && !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= count })
	}
	for _, c := range r.Classes {
		within(int(meta.OtherLoader), int(c.Key.Loader))
	}
	for _, m := range r.Methods {
		within(len(r.Classes), m.Class)
		for _, site := range m.Sites {
			within(len(r.Classes), site.Receivers...)
		}
	}
	for _, c := range r.Compilations {
		within(len(r.Methods), c.Method)
		within(len(r.Classes), c.Initialized...)
		within(len(r.Classes), c.Loaded...)
	}
	return ok
}

// nameOf reports false for a class that another run cannot find by its name.
func nameOf(c *meta.Class) (name className, findable bool) {
	kind := c.Loader.Kind()
	return className{kind, c.Name}, c.File != nil && !c.Generated && kind != meta.OtherLoader
}
