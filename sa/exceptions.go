package sa

import (
	"context"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/runtime"
)

// An Exception is a throwable, or several that have the same class, message, trace and causes.
type Exception struct {
	Address Address `json:"address"`
	Count   int     `json:"count"`
	Class   string  `json:"class"`
	Message string  `json:"message"`
	// Frames are where it was made, innermost first. They have no kind, unless it is native.
	Frames []runtime.Frame `json:"frames"`
	Cause  *Exception      `json:"cause,omitempty"`
}

// An ExceptionList is the result of Exceptions.
type ExceptionList struct {
	// Exceptions have the commonest first. One that is the cause of another is listed only there.
	Exceptions []Exception `json:"exceptions"`
	Partial
}

// Exceptions scans the heap for throwables, those that await collection too.
func (j *JVM) Exceptions(ctx context.Context) (*ExceptionList, error) {
	list := &ExceptionList{}
	err := j.examine(ctx, &list.Partial, func(m *moment) error {
		throwables, err := j.subject(m).Throwables("java.lang.Throwable")
		if len(throwables) == 0 {
			return err
		}
		m.gap("some of the heap", err)
		list.add(throwables)
		return nil
	})
	return whole(list, err)
}

func (l *ExceptionList) add(throwables []*analysis.Throwable) {
	isCause := map[Address]bool{}
	for _, t := range throwables {
		if t.Cause != nil {
			isCause[t.Cause.Address] = true
		}
	}
	index := map[string]int{}
	for _, t := range throwables {
		if isCause[t.Address] {
			continue
		}
		var key []byte
		for cause := t; cause != nil; cause = cause.Cause {
			key = fmt.Appendln(key, cause.Class, cause.Message, cause.Frames)
		}
		if i, known := index[string(key)]; known {
			l.Exceptions[i].Count++
		} else {
			index[string(key)], l.Exceptions = len(l.Exceptions), append(l.Exceptions, *exceptionOf(t))
		}
	}
	slices.SortStableFunc(l.Exceptions, func(a, b Exception) int { return b.Count - a.Count })
}

func exceptionOf(t *analysis.Throwable) *Exception {
	if t == nil {
		return nil
	}
	return &Exception{Address: t.Address, Count: 1, Class: t.Class, Message: t.Message, Frames: t.Frames, Cause: exceptionOf(t.Cause)}
}
