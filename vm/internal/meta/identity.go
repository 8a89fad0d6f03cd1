package meta

import "hash/crc32"

// A LoaderKind names a loader that every run has. Each is the parent of the next.
type LoaderKind int8

// The kinds.
const (
	BootLoader LoaderKind = iota
	PlatformLoader
	AppLoader
	OtherLoader
)

// LoaderKindNames are by LoaderKind.
var LoaderKindNames = []string{"boot", "platform", "app", "other"}

func (k LoaderKind) String() string { return LoaderKindNames[k] }

// Checksum tells versions of a class file apart.
func (c *Class) Checksum() uint32 {
	if c.checksum.Load() == 0 {
		c.checksum.Store(crc32.ChecksumIEEE(c.File.Bytes()))
	}
	return c.checksum.Load()
}

// KnownNestHost returns the nest host if that has been settled, or nil.
func (c *Class) KnownNestHost() *Class { return c.Host.Load() }
