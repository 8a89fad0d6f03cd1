package debugger

import (
	"context"
	"errors"
	"fmt"
)

// An ErrorKind says what sort of thing went wrong, for programs to act on.
type ErrorKind string

// The kinds of error, for this package and those built on it.
const (
	NotFound    ErrorKind = "not-found"   // no such process, file, class or thread
	Permission  ErrorKind = "permission"  // the kernel refused
	NotACore    ErrorKind = "not-a-core"  // the file is something else, or is past repair
	NotAJVM     ErrorKind = "not-a-jvm"   // the target is some other program
	Unsupported ErrorKind = "unsupported" // this JVM or architecture lacks what the job needs
	Unreadable  ErrorKind = "unreadable"  // the memory is not there
	Corrupt     ErrorKind = "corrupt"     // the memory is there, and makes no sense
	Interrupted ErrorKind = "interrupted" // cancelled, or past the longest pause
	Usage       ErrorKind = "usage"       // the request makes no sense
	Failed      ErrorKind = "failed"      // anything else
)

// An Error is a failure of a known kind.
type Error struct {
	Kind ErrorKind
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf formats an error of a kind.
func Errorf(kind ErrorKind, format string, args ...any) error {
	return &Error{Kind: kind, Err: fmt.Errorf(format, args...)}
}

// KindOf classifies any error, and returns "" for nil.
func KindOf(err error) ErrorKind {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return Interrupted
	}
	return Failed
}
