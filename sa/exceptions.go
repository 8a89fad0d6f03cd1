package sa

import (
	"context"
	"fmt"
	"slices"

	"example.com/jvmsa/sa/internal/look"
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
	if j.file != nil {
		return fromFile(j, "exceptions", func(s exceptionSource) (*ExceptionList, error) { return s.exceptions(ctx) })
	}
	list := &ExceptionList{}
	var throwables []*look.Throwable
	err := j.examineFor(ctx, &list.Partial, scanning, func(m *moment) (err error) {
		if throwables, err = j.subject(m).Throwables("java.lang.Throwable"); len(throwables) == 0 {
			return err
		}
		m.gap("some of the heap", err)
		return nil
	})
	list.Exceptions = countAlike(outermost(throwables))
	return whole(list, err)
}

// outermost leaves out the throwables that are shown as the cause of another.
func outermost(throwables []*look.Throwable) (kept []*look.Throwable) {
	isCause, shown := map[Address]bool{}, map[Address]bool{}
	for _, t := range throwables {
		if t.Cause != nil {
			isCause[t.Cause.Address] = true
		}
	}
	keep := func(t *look.Throwable) {
		for kept = append(kept, t); t != nil; t = t.Cause {
			shown[t.Address] = true
		}
	}
	for _, t := range throwables {
		if !isCause[t.Address] {
			keep(t)
		}
	}
	// What is left is in a ring of causes, or further down a chain than is followed.
	for _, t := range throwables {
		if !shown[t.Address] {
			keep(t)
		}
	}
	return kept
}

func countAlike(throwables []*look.Throwable) (exceptions []Exception) {
	index := map[string]int{}
	for _, t := range throwables {
		var key []byte
		for cause := t; cause != nil; cause = cause.Cause {
			key = fmt.Appendln(key, cause.Class, cause.Message, cause.Frames)
		}
		if i, known := index[string(key)]; known {
			exceptions[i].Count++
		} else {
			index[string(key)], exceptions = len(exceptions), append(exceptions, *exceptionOf(t))
		}
	}
	slices.SortStableFunc(exceptions, func(a, b Exception) int { return b.Count - a.Count })
	return exceptions
}

func exceptionOf(t *look.Throwable) *Exception {
	if t == nil {
		return nil
	}
	return &Exception{
		Address: t.Address, Count: 1, Class: t.Class, Message: t.Message, Frames: t.Frames, Cause: exceptionOf(t.Cause),
	}
}
