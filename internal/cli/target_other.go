//go:build !linux

package cli

// This system has no live target to spare.

func letGoWhenSuspended() {}
func dieBeforeTheTarget() {}
