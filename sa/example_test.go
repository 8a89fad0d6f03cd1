package sa_test

import (
	"context"
	"fmt"
	"log"

	"example.com/jvmsa/sa"
)

const core = "../testdata/cores/deadlock-jdk21.core.zst"

func ExampleJVM_Deadlocks() {
	ctx := context.Background()
	jvm, err := sa.Open(ctx, core, sa.Options{}) // or a pid, as a string
	if err != nil {
		log.Fatal(err)
	}
	list, err := jvm.Deadlocks(ctx)
	jvm.Close()
	if err != nil {
		log.Fatal(err)
	}
	for _, edge := range list.Deadlocks[0].Edges {
		fmt.Printf("%s, at line %d, waits for a %s that %s holds\n", edge.Waiter.Name, edge.Frames[0].Line, edge.Object.Class, edge.Owner.Name)
	}
	// Output:
	// transfer, at line 15, waits for a Deadlock$Ledger that audit holds
	// audit, at line 22, waits for a Deadlock$Account that transfer holds
}

func ExampleJVM_Inspect() {
	ctx := context.Background()
	jvm, err := sa.Open(ctx, core, sa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	found, err := jvm.Inspect(ctx, `java.lang.System.props["sun.java.command"]`, sa.InspectOptions{})
	jvm.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*found.Value.Text)
	// Output: Deadlock
}
