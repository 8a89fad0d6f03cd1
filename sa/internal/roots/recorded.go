package roots

import (
	"slices"

	"example.com/jvmsa/sa/internal/heap"
	"example.com/jvmsa/sa/internal/model"
)

// kinds are in the order that Find has them.
var kinds = []Kind{Class, JNIGlobal, Stack, JNILocal, Thread, VM}

// Recorded completes the roots that a heap dump lists. Its classes are kept alive by the same rules as a JVM's.
func Recorded(m *model.Model, listed []Root) *Set {
	s := newSet(m)
	s.Allocated = func(*heap.Reader, heap.Header, Address) bool { return true }
	s.gap("classes", s.addClasses())
	s.Roots = append(s.Roots, listed...)
	slices.SortStableFunc(s.Roots, func(a, b Root) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return s
}
