//go:build !linux

package outfile

import (
	"errors"
	"os"
	"syscall"
)

func openNameless(string) (draft, error) { return nil, errors.ErrUnsupported }
func dropFromCache(*os.File)             {}

// raise ends the process with the status that a shell gives to a signal.
func raise(s os.Signal) { os.Exit(128 + int(s.(syscall.Signal))) }
