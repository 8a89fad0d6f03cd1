package debugger

import (
	"encoding/binary"
	"io"
	"iter"
	"os"
)

// A pageMap reads /proc/PID/pagemap, which has a word for each page (see proc_pid_pagemap(5)).
type pageMap struct {
	file    io.ReaderAt
	entries []byte
}

const pageMapBatch = 8192

// runs splits a range into the runs of pages that have been touched, and those that have not.
func (p pageMap) runs(r Range) iter.Seq2[Range, bool] {
	const presentOrSwapped = 3 << 62
	return func(yield func(Range, bool) bool) {
		// The kernel's own pages, which on arm64 may have 16 or 64 KB.
		size := os.Getpagesize()
		page := func(a Address) int { return int(a) / size }
		run, touched := Range{r.Start, r.Start}, false
		for run.End < r.End {
			pages := min(page(r.End.AlignUp(size))-page(run.End), pageMapBatch)
			_, err := p.file.ReadAt(p.entries[:pages*WordSize], int64(page(run.End)*WordSize))
			for i := range pages {
				if now := err != nil ||
					binary.LittleEndian.Uint64(p.entries[i*WordSize:])&presentOrSwapped != 0; now != touched {
					if run.Size() > 0 && !yield(run, touched) {
						return
					}
					run.Start, touched = run.End, now
				}
				run.End = min(run.End.Plus(1).AlignUp(size), r.End)
			}
		}
		yield(run, touched)
	}
}
