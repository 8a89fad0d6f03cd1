package rules

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
)

// endOfLife are in the names of what a thread waits on to keep a server alive.
var endOfLife = []string{"close", "terminat", "shutdown", "stop", "exit", "quit", "keepalive", "forever"}

func namesTheEnd(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(endOfLife, func(word string) bool { return strings.Contains(name, word) })
}

// inTheEnd reports whether a thread is in a method that is named for the program's end.
func inTheEnd(t thread) bool {
	return slices.ContainsFunc(t.Frames, func(f look.Frame) bool { return look.IsOwn(f) && namesTheEnd(f.Method) })
}

// idles reports whether a thread waits for work to arrive, or for the program's end.
func (q *inquiry) idles(t thread) bool {
	switch w := t.Wait; t.Need() {
	case look.Accept, look.Events:
		return true
	case look.End:
		return len(w.Owners) == 0 && t.Name == "main"
	case look.Input:
		return w.FD == 0
	case look.Item:
		return q.idle[t] || !look.Borrows(t.Frames) && !look.Streams(t.Frames) && !look.AwaitsAnswer(t.Frames)
	case look.Count, look.Result, look.Notify, look.Signal, look.Permit, look.Unpark:
		return q.idle[t] ||
			namesTheEnd(w.On.Name[strings.Index(w.On.Name, ".")+1:]+" "+look.SimpleName(w.On.Class)) && !look.Stops(t.Frames)
	}
	return q.idle[t]
}

// ahead lists the threads that one waits for: its owners, or else the one that could end its wait and gets nowhere.
func (q *inquiry) ahead(t thread) []thread {
	if t.Wait != nil && len(t.Wait.Owners) > 0 {
		return t.Wait.Owners
	}
	if next := q.next(t); next != nil {
		return []thread{next}
	}
	return nil
}

// next is the step from a thread towards the end of its wait, or nil if this is the end.
func (q *inquiry) next(t thread) thread {
	w := t.Wait
	switch {
	case w == nil || !q.stands(t):
		return nil
	case len(w.Owners) > 0:
		return q.keptBehind(t)
	case w.QueuedIn != nil && q.stalled[w.QueuedIn]:
		if i := slices.IndexFunc(w.QueuedIn.Workers, func(worker thread) bool {
			return worker.Wait.QueuedIn != w.QueuedIn
		}); i >= 0 {
			return w.QueuedIn.Workers[i]
		}
	case !q.idles(t):
		// Who could end a wait is a guess, and a thread that only sleeps between its rounds is a poor one. But a full
		// queue has a consumer.
		leads := func(e thread) bool {
			return !q.idles(e) && (q.stands(e) && !q.passes(e) || w.For == look.Room && (q.stands(e) || q.polls(e)))
		}
		if i := slices.IndexFunc(w.Enders, leads); i >= 0 {
			return w.Enders[i]
		}
	}
	return nil
}

// end follows the waits from a thread as far as they go. In a ring, that is to a thread whose wait has no owner.
func (q *inquiry) end(t thread) thread {
	var trail []thread
	place := map[thread]int{}
	for next := q.next(t); next != nil && !q.explained[t]; t, next = next, q.next(next) {
		if start, closes := place[t]; closes {
			return slices.MinFunc(trail[start:], func(a, b thread) int {
				if owners := len(a.Wait.Owners) - len(b.Wait.Owners); owners != 0 {
					return owners
				}
				return int(a.ID - b.ID)
			})
		}
		place[t], trail = len(trail), append(trail, t)
	}
	return t
}

// heldUpBy lists the other threads that wait for some, at first hand or not, the nearest first.
func (q *inquiry) heldUpBy(threads ...thread) []thread {
	seen, all := map[thread]bool{}, slices.Clone(threads)
	for _, t := range threads {
		seen[t] = true
	}
	for i := 0; i < len(all); i++ {
		for _, waiter := range q.behind[all[i]] {
			if !seen[waiter] {
				seen[waiter], all = true, append(all, waiter)
			}
		}
	}
	return all[len(threads):]
}
