package runtime_test

import (
	"context"
	"fmt"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
	"example.com/jvmsa/sa/types"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The lower packages give typed threads, and any structure that the VM exports.
func Example() {
	ctx := context.Background()
	target := must(debugger.Open(ctx, "../../testdata/cores/deadlock-jdk25.core.zst", debugger.Options{}))
	defer target.Close()
	tables := must(types.Load(ctx, target))
	stop := must(target.Stop(ctx, 0))
	defer stop.Resume()
	db := tables.At(stop.Memory(ctx))

	for _, thread := range must(must(runtime.New(db, stop.Threads)).JavaThreads()) {
		if compiler, ok := thread.(runtime.CompilerThread); ok {
			fmt.Println(compiler.Name, "is hidden:", compiler.HiddenFromExternalView())
		}
	}

	type threadCounts struct {
		_         types.Struct `vm:"Threads"`
		NonDaemon int          `vm:"_number_of_non_daemon_threads"`
	}
	fmt.Println(must(types.Globals[threadCounts](db)).NonDaemon, "threads keep the JVM alive")
	// Output:
	// C2 CompilerThread0 is hidden: true
	// C1 CompilerThread0 is hidden: true
	// 3 threads keep the JVM alive
}
