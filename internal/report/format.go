package report

import (
	"fmt"
	"time"

	"example.com/jvmsa/sa"
)

// Size formats bytes for people.
func Size(bytes int64) string {
	value, unit := float64(bytes), 0
	for ; value >= 1024 && unit < 5; unit++ {
		value /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %ciB", value, "KMGTP"[unit-1])
}

func sizeOrDash(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return Size(bytes)
}

// Duration formats a time to three figures or so.
func Duration(d time.Duration) string {
	for _, unit := range []time.Duration{time.Second, 10 * time.Millisecond, time.Millisecond, 10 * time.Microsecond} {
		if d >= 100*unit {
			return d.Round(unit).String()
		}
	}
	return d.Round(time.Microsecond).String()
}

// plural is for nouns that take an s.
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// orDash stands in for a zero that means "none".
func orDash[T comparable](value T) string {
	if value == *new(T) {
		return "-"
	}
	return fmt.Sprint(value)
}

func percent(part, whole int64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// threadName falls back on the id, which is all that many virtual threads have.
func threadName(ref sa.Ref) string {
	if ref.Name == "" {
		return fmt.Sprintf(`"#%d"`, ref.ID)
	}
	return `"` + ref.Name + `"`
}
