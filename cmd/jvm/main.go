// Command jvm runs Java programs. It takes the options of the java launcher.
package main

import (
	"fmt"
	"os"

	"example.com/jvmsa/vm"
)

func main() {
	machine, err := vm.New(vm.Arguments(os.Args))
	if err == nil {
		err = machine.Run()
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}
