// Package units reads amounts of memory as HotSpot does.
package units

import (
	"strconv"
	"strings"
)

// ParseSize reads a number that may end in k, m, g or t.
func ParseSize(text string) (size int64, ok bool) {
	digits, shift := strings.ToLower(text), 0
	for i, suffix := range []string{"k", "m", "g", "t"} {
		if rest, found := strings.CutSuffix(digits, suffix); found {
			digits, shift = rest, 10*(i+1)
			break
		}
	}
	base := 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 63-shift)
	return int64(n) << shift, err == nil
}
