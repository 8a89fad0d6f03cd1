package debugger

import (
	"bytes"
	"iter"
)

var zeros [64 << 10]byte

// nonZeroRuns yields the bounds of each run of pages that are not all zero.
func nonZeroRuns(data []byte) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for at := 0; at < len(data); at += pageSize {
			page := data[at:min(at+pageSize, len(data))]
			if bytes.Equal(page, zeros[:len(page)]) {
				if from < at && !yield(from, at) {
					return
				}
				from = at + pageSize
			}
		}
		if from < len(data) {
			yield(from, len(data))
		}
	}
}
