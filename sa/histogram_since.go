package sa

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// compareWith ranks a histogram by its change since an earlier moment.
// Classes are matched by name, since loaders move, and so those of one name become one row.
func (j *JVM) compareWith(ctx context.Context, h *Histogram, options HistogramOptions) error {
	var earlier *Histogram
	before, err := j.earlier(options.Since, &h.Partial, func(since *JVM, result *Partial) (err error) {
		earlier, err = since.HistogramWith(ctx, HistogramOptions{Live: options.Live, Retained: options.Retained})
		if err == nil {
			*result = Partial{Gaps: append(result.Gaps, earlier.Gaps...)}
		}
		return err
	})
	if err != nil {
		return err
	}
	before.forget()
	var rows []ClassCount
	byName := map[string]int{}
	rowOf := func(c ClassCount) *ClassCount {
		// A hidden class has an address in its name, which an old heap dump lacks.
		name, _, _ := strings.Cut(c.Class, "/")
		if _, known := byName[name]; !known {
			byName[name], rows = len(rows), append(rows, ClassCount{Class: name, Module: c.Module})
		}
		return &rows[byName[name]]
	}
	for _, now := range h.Classes {
		row := rowOf(now)
		row.Instances, row.Bytes, row.Retained = row.Instances+now.Instances, row.Bytes+now.Bytes, row.Retained+now.Retained
		row.Added, row.Growth, row.RetainedGrowth = row.Instances, row.Bytes, row.Retained
	}
	for _, then := range earlier.Classes {
		row := rowOf(then)
		row.Added -= then.Instances
		row.Growth -= then.Bytes
		row.RetainedGrowth -= then.Retained
	}
	rows = slices.DeleteFunc(rows, func(c ClassCount) bool { return c.Added == 0 && c.Growth == 0 && c.RetainedGrowth == 0 })
	slices.SortFunc(rows, func(a, b ClassCount) int {
		return cmp.Or(cmp.Compare(b.RetainedGrowth, a.RetainedGrowth),
			cmp.Compare(b.Growth, a.Growth), cmp.Compare(a.Class, b.Class))
	})
	h.Classes, h.Compared, h.Added, h.Growth = rows, true, h.Instances-earlier.Instances, h.Bytes-earlier.Bytes
	return nil
}
