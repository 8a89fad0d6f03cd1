package analysis

import (
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

func (s *Subject) instancesOf(string) ([]oops.Object, error) {
	return nil, debugger.Errorf(debugger.Unsupported, "this sa cannot scan the heap")
}

func (s *Subject) topRetainer() []string { return nil }
