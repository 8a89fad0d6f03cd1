// Package profile describes what the interpreter has seen a method do.
package profile

import (
	"slices"

	"example.com/jvmsa/vm/internal/meta"
)

// A Method has a Site for each instruction that has seen something, in order.
type Method []Site

// A Site is the profile of one instruction.
type Site struct {
	BCI int
	// Taken and NotTaken count a branch. For a call, Taken counts up to 255,
	// and for the start of a handler it counts the exceptions caught.
	Taken, NotTaken uint32
	// Cases count the cases of a switch, with the default last.
	Cases []uint32
	// Receivers are the first classes that a call or a type test saw. Many means that there were more.
	Receivers []*meta.Class
	Many      bool
}

// At returns the profile of an instruction, which may be empty.
func (m Method) At(bci int) Site {
	if i, found := slices.BinarySearchFunc(m, bci, func(s Site, bci int) int { return s.BCI - bci }); found {
		return m[i]
	}
	return Site{BCI: bci}
}
