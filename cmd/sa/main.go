// Command sa says why a JVM hangs or died, from the live process or its core.
package main

import (
	"os"

	"example.com/jvmsa/internal/cli"
)

func main() { os.Exit(int(cli.Main(os.Args[1:]))) }
