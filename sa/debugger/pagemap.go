package debugger

import (
	"encoding/binary"
	"io"
	"iter"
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
		run, touched := Range{r.Start, r.Start}, false
		for run.End < r.End {
			pages := min(int(r.End.AlignUp(pageSize)-run.End.page())/pageSize, pageMapBatch)
			_, err := p.file.ReadAt(p.entries[:pages*WordSize], int64(run.End/pageSize*WordSize))
			for i := range pages {
				if now := err != nil || binary.LittleEndian.Uint64(p.entries[i*WordSize:])&presentOrSwapped != 0; now != touched {
					if run.Size() > 0 && !yield(run, touched) {
						return
					}
					run.Start, touched = run.End, now
				}
				run.End = min(run.End.page()+pageSize, r.End)
			}
		}
		yield(run, touched)
	}
}
