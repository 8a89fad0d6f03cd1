package ir

import (
	"fmt"
	"strings"
)

// VectorSize is the bytes of a vector register.
const VectorSize = 32

// A Kernel is the body of a Vector node, which does several rounds of a loop at once.
// The node's first argument is the number of rounds, a multiple of Lanes.
// It leaves its totals in the thread's Arguments, in order.
type Kernel struct {
	Lanes int
	// IntSize is the bytes that an int has in a lane. It is less than 4 where the other bits never matter.
	IntSize int
	Steps   []Step
}

// A Step computes a vector. Besides the operations on numbers, it may be:
//
//	Param   an argument of the node, in every lane
//	Counter an argument of the node, plus the number of the round
//	Phi     a total so far, which starts as an argument of the node
//	Load    from the array in an argument, at the index in the next one plus the number of the round
//	Store   likewise
type Step struct {
	Op       Op
	Kind     Kind
	Cond     Cond
	Memory   byte
	Shift    uint8
	Aux      int64 // an offset, or the bits to shift by
	Argument int
	Reduce   Op    // combines the lanes of a Phi
	Inputs   []int // earlier steps
	// InPlace marks a step whose result takes the place of its first input, a total.
	InPlace bool
}

func (k *Kernel) String() string {
	steps := make([]string, len(k.Steps))
	for i, step := range k.Steps {
		steps[i] = fmt.Sprintf("%d=%v", i, step.Op)
		if step.Argument != 0 {
			steps[i] += fmt.Sprint("#", step.Argument)
		}
		if len(step.Inputs) > 0 {
			steps[i] += fmt.Sprint(step.Inputs)
		}
	}
	return fmt.Sprintf("%d lanes {%s}", k.Lanes, strings.Join(steps, " "))
}
