package look

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/runtime"
)

// HasAnyPrefix reports whether a text starts with any of some prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// StartsWithWord is HasAnyPrefix for whole words of a name in camel case: "readLine" starts with "read", but not "ready".
func StartsWithWord(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		rest, found := strings.CutPrefix(name, word)
		return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
	})
}

// IsJDKClass goes by the package.
func IsJDKClass(class string) bool {
	return HasAnyPrefix(class, "java.", "javax.", "jdk.", "sun.", "com.sun.")
}

// IsOwn reports whether a frame is of code that the application or one of its libraries brought.
func IsOwn(f Frame) bool {
	return f.Kind != runtime.C && !IsJDKClass(f.Class) && !strings.Contains(f.Class, "$$Lambda")
}

// OwnDepth is the index of the innermost frame that is the application's, or else 0.
func OwnDepth(frames []Frame) int { return max(0, slices.IndexFunc(frames, IsOwn)) }

// In reports whether any of some frames runs a method.
func In(frames []Frame, class string, methods ...string) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool { return f.Class == class && slices.Contains(methods, f.Method) })
}

// SimpleName is a class's name without its package.
func SimpleName(class string) string { return class[strings.LastIndex(class, ".")+1:] }

// Quoted is the thread's name in quotes. It falls back on the id, which is all that many virtual threads have.
func (t *Thread) Quoted() string {
	if t.Name == "" {
		return fmt.Sprintf(`"#%d"`, t.ID)
	}
	return `"` + t.Name + `"`
}

// CallDepth counts the frames that are the application's.
func CallDepth(frames []Frame) (depth int) {
	for _, f := range frames {
		if IsCaller(f) {
			depth++
		}
	}
	return depth
}

// IsCaller is IsOwn, but for the frames of a library's futures.
func IsCaller(f Frame) bool {
	return IsOwn(f) && !strings.Contains(f.Class, "Future") && !strings.Contains(f.Class, "Promise")
}

// PublicClass turns the class of a synchroniser's inner part into the one that programs use.
func PublicClass(class string) string {
	if !strings.HasPrefix(class, "java.util.concurrent.") {
		return class
	}
	if strings.HasSuffix(class, "$ConditionObject") {
		return "java.util.concurrent.locks.Condition"
	}
	if outer, inner, _ := strings.Cut(class, "$"); HasAnyPrefix(inner, "Sync", "NonfairSync", "FairSync", "Signaller",
		"QNode", "Transfer") {
		return outer
	}
	return class
}
