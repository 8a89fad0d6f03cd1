package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// A finding names this many threads, and shows this many frames of one, so as to fit a screen.
const (
	maxNamed  = 4
	maxFrames = 6
)

func names(threads []thread) string {
	var words []string
	for _, t := range threads[:min(len(threads), maxNamed)] {
		words = append(words, t.Quoted())
	}
	if len(threads) > maxNamed {
		words = append(words, fmt.Sprint(len(threads)-maxNamed, " more"))
	}
	return join(words)
}

func join(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// count is for nouns that take an s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// agree puts the verb that some words start with in the plural, for several threads.
func agree(threads []thread, words string) string {
	verb, _, _ := strings.Cut(words, " ")
	switch {
	case len(threads) == 1:
		return words
	case verb == "is":
		return "are" + words[len(verb):]
	}
	return strings.TrimSuffix(verb, "s") + words[len(verb):]
}

func size(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}

func percent[N int | int64 | time.Duration](part, whole N) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func seconds(d time.Duration) string {
	if d >= 2*time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

var numbers = regexp.MustCompile(`[0-9]+`)

func withoutNumbers(text string) string { return numbers.ReplaceAllString(text, "*") }

func largestFirst(groups [][]thread) [][]thread {
	slices.SortStableFunc(groups, func(a, b []thread) int { return len(b) - len(a) })
	return groups
}

func isPool(crew *look.Crew) bool { return strings.HasPrefix(crew.Name, "the pool ") }

func (q *inquiry) doing(t thread) string { return t.Doing(q.last.Kernel) }

// doingOfAll is for threads that wait alike, though perhaps each on an object of its own.
func (q *inquiry) doingOfAll(threads []thread) string {
	doing := q.doing(threads[0])
	if !slices.ContainsFunc(threads, func(t thread) bool { return q.doing(t) != doing }) {
		return agree(threads, doing)
	}
	if common, _, found := strings.Cut(doing, " (descriptor "); found {
		return agree(threads, common)
	}
	return agree(threads, doing) + ", or another like it"
}

// who names threads by their crew, where they have one.
func (q *inquiry) who(threads []thread) string {
	crew := q.crewOf[threads[0]]
	switch {
	case crew == nil || slices.ContainsFunc(threads, func(t thread) bool { return q.crewOf[t] != crew }):
	case crew.Kind == look.Consumers:
	case !isPool(crew) && len(crew.Workers) == 1:
		return crew.Name
	case len(threads) == 1:
	case len(threads) == len(crew.Workers):
		return fmt.Sprintf("all %d workers of %s", len(threads), crew.Name)
	default:
		return fmt.Sprintf("%d workers of %s", len(threads), crew.Name)
	}
	return names(threads)
}

func (q *inquiry) sentence(threads []thread) string {
	return names(threads) + " " + q.doingOfAll(threads)
}

// chain has a link for some roots, and one for each group of the threads behind them that wait alike.
func (q *inquiry) chain(roots, held []thread) []Link {
	chain := []Link{{roots, q.doingOfAll(roots), -1}}
	linkOf, isHeld := map[thread]int{}, map[thread]bool{}
	for _, t := range held {
		isHeld[t] = true
	}
	nearestFirst := slices.DeleteFunc(q.heldUpBy(roots...), func(t thread) bool { return !isHeld[t] })
	for _, threads := range groupBy(nearestFirst, q.reason) {
		chain = append(chain, Link{threads, q.doingOfAll(threads), linkOf[q.ahead(threads[0])[0]]})
		for _, t := range threads {
			linkOf[t] = len(chain) - 1
		}
	}
	return chain
}

func (q *inquiry) load(crew *look.Crew) string {
	name := strings.ToUpper(crew.Name[:1]) + crew.Name[1:]
	text := fmt.Sprintf("%s has %s busy, of at most %d, and %s queued", name, count(len(crew.Busy), "worker"),
		crew.Maximum, count(crew.Queued, "task"))
	switch {
	case crew.Kind == look.Finalizer:
		text = fmt.Sprintf("%s has %s queued", name, count(crew.Queued, "object"))
	case crew.Kind == look.Consumers:
		text = fmt.Sprintf("%s has %s busy, and %s queued", name, count(len(crew.Busy), "thread"), count(crew.Queued, "item"))
	case crew.Kind == look.EventLoop && crew.Queued <= 0:
		text = name + " serves none of its channels or events meanwhile"
	case crew.Kind == look.EventLoop:
		text = fmt.Sprintf("%s serves none of its channels meanwhile, and has %s queued", name, count(crew.Queued, "task"))
	case crew.Overruns && crew.Queued == 0:
		text = name + " is still running a periodic task that is due again"
	case !isPool(crew):
		text = fmt.Sprintf("%s has %s due", name, count(crew.Queued, "task"))
	}
	if first := crewAt(q.looks[0], crew); first != nil && crew.Queued > first.Queued {
		text += fmt.Sprintf(". The queue grew by %d in %s", crew.Queued-first.Queued, seconds(q.window()))
	}
	return text + "."
}

// duration says for how long some threads are known to have stood, and what that cannot show.
func (q *inquiry) duration(threads []thread) string {
	still := q.window()
	if len(threads) > 0 {
		still = q.stillFor(slices.MaxFunc(threads, func(a, b thread) int { return int(q.stillFor(a) - q.stillFor(b)) }))
	}
	var text string
	switch known := still >= q.window()+time.Second; {
	case q.last.OfText && q.watched():
		text = "Nothing moved " + q.inDumps() + "."
	case !q.watched() && known:
		text = fmt.Sprintf("This is one look, but by the kernel's clock the wait had lasted at least %s.", seconds(still))
	case !q.watched():
		text = "This is one look, which cannot tell slow from stuck."
	case known:
		text = fmt.Sprintf("Nothing moved in the %s that it was watched, "+
			"and by the kernel's clock the wait has lasted at least %s.", seconds(q.window()), seconds(still))
	default:
		text = fmt.Sprintf("Nothing moved in the %s that it was watched; --for watches longer.", seconds(q.window()))
	}
	switch {
	case len(threads) == 0 || threads[0].Wait == nil:
	case q.polls(threads[0]):
		text += " It keeps waking, only to wait at the same place again."
	case threads[0].Wait.Left > 0:
		text += " It times out in " + seconds(threads[0].Wait.Left) + "."
	}
	return text
}

// stackCommand shows the first few of some threads.
func stackCommand(flags string, threads ...thread) string {
	var ids []string
	for _, t := range threads[:min(len(threads), 2*maxNamed)] {
		ids = append(ids, fmt.Sprint(t.ID))
	}
	return "stack TARGET --id " + strings.Join(ids, ",") + " " + flags
}

// within is as in ", in Shop.borrow,", or empty for a thread with no frame of the program's own.
func within(t thread) string {
	i := slices.IndexFunc(t.Frames, look.IsOwn)
	if i < 0 {
		return ""
	}
	// A library's future says less than who waits for it.
	if t.Need() == look.Result {
		i = max(i, slices.IndexFunc(t.Frames, look.IsCaller))
	}
	method := func(f look.Frame) string { return look.SimpleName(f.Class) + "." + f.Method }
	// A method that only wraps a sleep says less than its caller.
	if i+1 < len(t.Frames) && t.Need() == look.Sleep && look.IsOwn(t.Frames[i+1]) &&
		look.StartsWithWord(t.Frames[i].Method, "sleep", "nap", "pause", "delay") {
		i++
	}
	if client := clientDepth(t.Frames); client > i {
		return fmt.Sprintf(", in %s from %s,", method(t.Frames[client-1]), method(t.Frames[client]))
	}
	return ", in " + method(t.Frames[i]) + ","
}

// clientDepth is that of the frame which has called a library's pool to borrow from it, or else 0.
func clientDepth(frames []look.Frame) int {
	if !look.Borrows(frames) {
		return 0
	}
	vendor := func(f look.Frame) string {
		parts := strings.Split(f.Class, ".")
		return strings.Join(parts[:min(len(parts)-1, 2)], ".")
	}
	library := frames[look.OwnDepth(frames)]
	return max(0, slices.IndexFunc(frames, func(f look.Frame) bool { return look.IsOwn(f) && vendor(f) != vendor(library) }))
}

// place is where in the program's own code a thread is, with the call of the JDK that it has made there.
func place(frames []look.Frame) string {
	if len(frames) == 0 {
		return "with no Java frames"
	}
	own := look.OwnDepth(frames)
	text := "at " + frames[own].String()
	if own > 0 {
		text += ", in " + look.SimpleName(frames[own-1].Class) + "." + frames[own-1].Method
	}
	return text
}

// trace is the top of a stack. If the frames of the JDK or of C fill that, it skips to the program's own.
func trace(frames []look.Frame) []string {
	frames = slices.DeleteFunc(slices.Clone(frames), func(f look.Frame) bool { return strings.Contains(f.Class, "$$Lambda") })
	own := look.OwnDepth(frames)
	if client := clientDepth(frames); client > own+2 {
		return slices.Concat(longTrace(frames[own:], 3), longTrace(frames[client-1:], 3))
	}
	if own <= maxFrames/2 {
		return longTrace(frames, maxFrames)
	}
	top := max(0, slices.IndexFunc(frames, func(f look.Frame) bool { return !look.InLibc(f) }))
	if top >= own-2 {
		return longTrace(frames[min(top, own-1):], maxFrames)
	}
	return append([]string{traceLine(frames[top]), "  …"}, longTrace(frames[own-1:], maxFrames-1)...)
}

func longTrace(frames []look.Frame, limit int) (lines []string) {
	for _, frame := range frames {
		if len(lines) == limit {
			return append(lines, "  …")
		}
		lines = append(lines, traceLine(frame))
	}
	return lines
}

func traceLine(f look.Frame) string {
	if f.Kind == runtime.C {
		return "  C  " + f.String()
	}
	return "  at " + f.String()
}

// inDumps is for a JVM that is known from several.
func (q *inquiry) inDumps() string {
	if q.window() == 0 {
		return fmt.Sprintf("in %d dumps", len(q.looks))
	}
	return fmt.Sprintf("in %d dumps over %s", len(q.looks), seconds(q.window()))
}
