package debugger

import "math"

// Room is how much more this program may take of memory or of a disk.
type Room struct {
	Bytes int64
	// Bound names what it would run into, such as "the container's memory limit".
	Bound string
}

var unbounded = Room{Bytes: math.MaxInt64}

// Fit returns nil if there is room for so many bytes, and otherwise an error that says what they were for.
func (r Room) Fit(bytes int64, what string) error {
	if bytes <= r.Bytes {
		return nil
	}
	const mebibyte = 1 << 20
	needed, left := (bytes+mebibyte-1)/mebibyte, r.Bytes/mebibyte
	return Errorf(Failed, "%s needs %d MiB, and %s leaves %d MiB", what, needed, r.Bound, left)
}

func (r Room) least(bytes int64, bound string) Room {
	if bytes < r.Bytes {
		return Room{max(bytes, 0), bound}
	}
	return r
}
