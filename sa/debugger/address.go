package debugger

import (
	"fmt"
	"strconv"
)

// WordSize is the size of a pointer in the target.
const WordSize = 8

const pageSize = 4096

// An Address is a place in the target's memory.
type Address uint64

// Plus returns the address n bytes on.
func (a Address) Plus(n int) Address { return a + Address(n) }

// Word returns the address n words on.
func (a Address) Word(n int) Address { return a.Plus(n * WordSize) }

// AlignUp rounds up to a multiple of a power of two.
func (a Address) AlignUp(to int) Address { return a.Plus(to-1) &^ Address(to-1) }

func (a Address) page() Address { return a &^ (pageSize - 1) }

func (a Address) String() string { return fmt.Sprintf("0x%016x", uint64(a)) }

// MarshalText makes an address a string in JSON, whose numbers cannot hold 64 bits.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText accepts what ParseAddress does.
func (a *Address) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAddress(string(text))
	return err
}

// ParseAddress reads a number in hex, after 0x, or in decimal.
func ParseAddress(text string) (Address, error) {
	base, digits := 10, text
	if len(text) > 2 && (text[:2] == "0x" || text[:2] == "0X") {
		base, digits = 16, text[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		return 0, Errorf(Usage, "%q is not an address; write one as 0x7f0012345678", text)
	}
	return Address(n), nil
}

// A Range is the addresses from Start up to, and without, End.
type Range struct {
	Start Address `json:"start"`
	End   Address `json:"end"`
}

// Contains reports whether a lies in the range.
func (r Range) Contains(a Address) bool { return r.Start <= a && a < r.End }

// Size is the length in bytes.
func (r Range) Size() int { return int(r.End - r.Start) }

// Compare orders the range against an address, for a binary search.
func (r Range) Compare(a Address) int {
	switch {
	case r.End <= a:
		return -1
	case r.Start > a:
		return 1
	}
	return 0
}
