package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// This is the audit of what is silent: a name that a binding needs and 27 has lost must be known to be harmless.
func TestWhatTheNewestJDKHasLost(t *testing.T) {
	harmless := []string{
		"JavaThread::_is_method_handle_return: another layout",                    // _exception_pc leads to the same field
		"ObjectMonitor::_stack_locker: taken as zero",                             // it went with stack locking
		"ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch: taken as zero", // nothing is reserved for that
		"UseCompressedClassPointers: flag taken as off",                           // oopDesc's fields tell instead
		"nmethod::_deopt_mh_handler_offset: taken as zero",                        // one handler serves all calls
	}
	var lost []string
	for _, b := range jdktest.Must(compare("../..", satest.Recorded(jdktest.Newest), satest.Recorded(25)))(t) {
		lost = append(lost, fmt.Sprint(b, ": ", b.effect))
	}
	slices.Sort(lost)
	if diff := cmp.Diff(harmless, slices.Compact(lost)); diff != "" {
		t.Errorf("(-known to be harmless +lost):\n%s", diff)
	}
}

func TestAMissingFieldNamesItsFeature(t *testing.T) {
	lost := jdktest.Must(compare("../..", satest.Recorded(17), satest.Recorded(11)))(t)
	if !slices.ContainsFunc(lost, func(b binding) bool {
		return b.String() == "CompactibleFreeListSpace::_dictionary" && b.effect == fails && featureOf(b.position.Filename) == "the heap under CMS"
	}) {
		t.Errorf("17 has no CMS, and yet only these are lost: %v", lost)
	}
}
