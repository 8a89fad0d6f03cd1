package analysis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// A finding names this many threads, and shows this many frames of one, so as to fit a screen.
const (
	maxNamed  = 4
	maxFrames = 6
)

// name falls back on the id, which is all that many virtual threads have.
func name(t thread) string {
	if t.Name == "" {
		return fmt.Sprintf(`"#%d"`, t.ID)
	}
	return `"` + t.Name + `"`
}

func names(threads []thread) string {
	var words []string
	for _, t := range threads[:min(len(threads), maxNamed)] {
		words = append(words, name(t))
	}
	if len(threads) > maxNamed {
		words = append(words, fmt.Sprint(len(threads)-maxNamed, " more"))
	}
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

func size(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func describe(o runtime.Object) string {
	if o.Mirrors != "" {
		return "the class " + o.Mirrors
	}
	return fmt.Sprintf("%s@%#x", strings.TrimPrefix(o.Class, "java.util.concurrent.locks."), uint64(o.Address))
}

// stackCommand shows the first few of some threads.
func stackCommand(flags string, threads ...thread) string {
	var ids []string
	for _, t := range threads[:min(len(threads), 2*maxNamed)] {
		ids = append(ids, fmt.Sprint(t.ID))
	}
	return "stack TARGET --id " + strings.Join(ids, ",") + " " + flags
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isJDKClass(class string) bool {
	return hasAnyPrefix(class, "java.", "javax.", "jdk.", "sun.", "com.sun.")
}

func inJDK(f runtime.Frame) bool { return isJDKClass(f.Class) }

// ownDepth is the index of the innermost frame that is not the JDK's, or else 0.
func ownDepth(frames []runtime.Frame) int {
	return max(0, slices.IndexFunc(frames, func(f runtime.Frame) bool { return !inJDK(f) && !strings.Contains(f.Class, "$$Lambda") }))
}

// place is where in the program's own code a thread is, with the call of the JDK that it has made there.
func place(frames []runtime.Frame) string {
	if len(frames) == 0 {
		return "with no Java frames"
	}
	own := ownDepth(frames)
	text := "at " + frames[own].String()
	if own > 0 {
		called := frames[own-1]
		text += ", in " + called.Class[strings.LastIndex(called.Class, ".")+1:] + "." + called.Method
	}
	return text
}

// trace is the top of a stack. If the JDK's frames fill that, it skips to the program's own.
func trace(frames []runtime.Frame) []string {
	var lines []string
	if own := ownDepth(frames); own > maxFrames/2 {
		lines, frames = []string{traceLine(frames[0]), "  …"}, frames[own-1:]
	}
	for _, frame := range frames {
		if len(lines) == maxFrames {
			return append(lines, "  …")
		}
		lines = append(lines, traceLine(frame))
	}
	return lines
}

func traceLine(f runtime.Frame) string {
	if f.Kind == runtime.C {
		return "  C  " + f.String()
	}
	return "  at " + f.String()
}

func isJava(f runtime.Frame) bool { return f.Kind != runtime.C }
func isC(f runtime.Frame) bool    { return f.Kind == runtime.C }
