package bytecode

import (
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

// A Future is what a method may yet do.
type Future struct {
	// Calls and Fields are the names of the methods that it may call, and of the fields that it may read.
	Calls, Fields []string
	// OnNewObject means that the present call is on an object that has just been made, and stored nowhere.
	OnNewObject bool
	// Repeats means that the present call is in a loop, and Loops that it is in one or leads to one.
	Repeats, Loops bool
}

// Ahead follows the jumps and exception handlers from the instruction at bci, which itself counts as yet to come.
func Ahead(m *oops.Method, bci int) (Future, error) {
	code, err := restore(m)
	tables, tablesErr := m.Tables()
	if err != nil || tablesErr != nil {
		return Future{}, cmp.Or(err, tablesErr)
	}
	member := func(in Instruction) string {
		name, nameErr := m.Pool.MemberName(int(binary.BigEndian.Uint16(in.Bytes[1:])))
		err = cmp.Or(err, nameErr)
		return name
	}
	var future Future
	for _, i := range reachable(code, tables.Handlers, bci) {
		for _, target := range code[i].Targets {
			future.Repeats = future.Repeats || target <= bci
			future.Loops = future.Loops || target <= code[i].BCI
		}
		switch in := code[i]; {
		case in.Op == getstatic || in.Op == getfield:
			future.Fields = append(future.Fields, member(in))
		case in.Op >= invokevirtual && in.Op <= invokeinterface:
			future.Calls = append(future.Calls, member(in))
			if in.BCI == bci && i > 0 && code[i-1].Op == invokespecial && in.Op == invokevirtual {
				future.OnNewObject = member(code[i-1]) == "<init>"
			}
		}
	}
	return future, err
}

// reachable returns the indexes of the instructions that can be reached from one.
func reachable(code []Instruction, handlers []oops.Handler, from int) (indexes []int) {
	seen := make([]bool, len(code))
	add := func(bci int) {
		i, found := slices.BinarySearchFunc(code, bci, func(in Instruction, bci int) int { return in.BCI - bci })
		if found && !seen[i] {
			seen[i], indexes = true, append(indexes, i)
		}
	}
	add(from)
	for next := 0; next < len(indexes); next++ {
		in := code[indexes[next]]
		for _, target := range in.Targets {
			add(target)
		}
		for _, h := range handlers {
			if h.Start <= in.BCI && in.BCI < h.End {
				add(h.Target)
			}
		}
		if in.Op.fallsThrough() {
			add(in.BCI + len(in.Bytes))
		}
	}
	return indexes
}
