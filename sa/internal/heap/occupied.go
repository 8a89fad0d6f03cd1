package heap

import "example.com/jvmsa/sa/debugger"

// Used counts the bytes that the collector has given out. What cannot be read counts as none.
func (h *Heap) Used() (bytes int64) {
	spaces, _ := h.Spaces()
	for _, space := range spaces {
		bytes += int64(space.Used)
	}
	return bytes
}

// Occupied returns, in ascending order, the parts of the reserved range outside which there is no object.
// They are widened to whole windows. Where the collector does not tell, it is all one part.
func (h *Heap) Occupied() []debugger.Range {
	ranges, err := h.occupied()
	if err != nil || ranges == nil || h.Collecting {
		return []debugger.Range{h.Reserved()}
	}
	var joined []debugger.Range
	for _, r := range ranges {
		r = debugger.Range{Start: r.Start &^ (WindowSize - 1), End: r.End.AlignUp(WindowSize)}
		if last := len(joined) - 1; last >= 0 && r.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, r.End)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

func (h *Heap) occupied() (ranges []debugger.Range, err error) {
	switch collector := h.Collector.(type) {
	case g1:
		// Its Regions leave out those in which a humongous object goes on.
		used, err := collector.used()
		for _, r := range used {
			ranges = append(ranges, debugger.Range{Start: r.Bottom, End: r.Top})
		}
		return ranges, err
	case Parsable:
		regions, err := collector.Regions()
		for _, r := range regions {
			ranges = append(ranges, r.Range)
		}
		return ranges, err
	}
	return nil, nil
}
