package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
)

// addRequests says which HTTP requests are caught in a finding.
func (q *inquiry) addRequests(f *Finding) {
	const mostNamed = 3
	threads := slices.Clone(f.Threads)
	for _, link := range f.Chain {
		threads = append(threads, link.Threads...)
	}
	seen := map[thread]bool{}
	groups := largestFirst(groupBy(threads, func(t thread) string {
		if seen[t] {
			return ""
		}
		seen[t] = true
		q.Depth.Requests = q.Depth.Requests || slices.ContainsFunc(look.LibrariesAtWork(t.Frames), look.Library.ServesHTTP)
		return t.Request
	}))
	var named []string
	for _, group := range groups[:min(len(groups), mostNamed)] {
		named = append(named, fmt.Sprintf("%s (%s)", group[0].Request, count(len(group), "thread")))
	}
	if len(groups) > mostNamed {
		named = append(named, count(len(groups)-mostNamed, "other path"))
	}
	if len(named) > 0 {
		f.Evidence = append(f.Evidence, "Caught in it: "+strings.Join(named, ", ")+".")
		f.Next = append(f.Next, "requests TARGET")
	}
}
