//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestDebugger(t *testing.T) {
	list := func(server, address string) {
		for range 3 {
			ide := satest.Debugger(t, "Ide", address, "list")
			fmt.Printf("%s: attached, and listed %d threads, in %s s\n", server, len(ide.Facts["thread"]), ide.Fact(t, "seconds"))
		}
	}
	const agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"
	jdk := jdktest.Require(t, 25)
	target := jdk.Start(t, "-Xmx1g", "Hoard", "10000000", "2000").Target()
	start := time.Now()
	server := satest.Debug(t, target)
	fmt.Printf("sa debug listens after %.2f s\n", time.Since(start).Seconds())
	list("sa debug", server.Address)
	// The agent takes another port for each client.
	ide := satest.Debugger(t, "Ide", jdk.Start(t, agent, "-Xmx1g", "Hoard", "10000000", "2000").Fact(t, "Listening"), "list")
	fmt.Printf("the JDK's agent: %s s\n", ide.Fact(t, "seconds"))
}
