package main

import (
	"path/filepath"
	"strings"
)

// features say what the code under a path is for. The first that matches counts.
var features = []struct{ path, feature string }{
	{"/heap/cms", "the heap under CMS"},
	{"/heap/epsilon", "the heap under Epsilon"},
	{"/heap/g1", "the heap under G1"},
	{"/heap/parallel", "the heap under Parallel"},
	{"/heap/serial", "the heap under Serial"},
	{"/heap/shenandoah", "everything under Shenandoah"},
	{"/heap/zgc", "everything under ZGC"},
	{"/heap/tlab", "walks of the heap"},
	{"/heap/", "everything that reads objects"},
	{"/oops/class_file", "bytecode -o"},
	{"/oops/unexported", "bytecode -o, and the names of anonymous classes"},
	{"/oops/breakpoint", "bytecode, under a debugger"},
	{"/oops/constant_", "bytecode, and the roots of classes"},
	{"/oops/method", "stacks and bytecode"},
	{"/oops/loaded", "the list of classes"},
	{"/oops/", "everything that reads objects"},
	{"/bytecode/", "bytecode"},
	{"/code/oopmap", "the roots in compiled frames"},
	{"/code/value", "the variables and locks of compiled frames"},
	{"/code/", "compiled frames, and disasm"},
	{"/frames/continuation", "the stacks of virtual threads"},
	{"/frames/deoptimised", "dead variables that are zero"},
	{"/frames/", "stacks"},
	{"/footprint/", "memory"},
	{"/roots/", "what is alive: --live, retained, path"},
	{"/runtime/compile_task", "the task of a compiler thread"},
	{"/runtime/counters", "counters"},
	{"/runtime/handle", "JNI handles"},
	{"/runtime/oop_storage", "JNI handles"},
	{"/runtime/monitor", "locks and deadlocks"},
	{"/runtime/wait", "locks and deadlocks"},
	{"/runtime/version", "info"},
	{"/runtime/", "threads"},
	{"/analysis/", "diagnose"},
	{"/types/", "everything"},
	{"/whatis", "whatis"},
}

// featureOf names any other file itself, which in package sa is that of a command.
func featureOf(path string) string {
	for _, f := range features {
		if strings.Contains(filepath.ToSlash(path), f.path) {
			return f.feature
		}
	}
	return strings.TrimSuffix(filepath.Base(path), ".go")
}
