package why

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// A wedge is a program of testdata/servers with its arguments, and what diagnose must say first.
type wedge struct {
	command, kind string
	phrases       []string
}

var wedges = []wedge{
	{"TomcatShop leak 16 10", "stall", []string{"all 10 workers", "BasicDataSource.getConnection from Shop.answer", "Shop.pool.connectionPool.idleObjects"}},
	{"JettyShop backend 8 200", "stall", []string{"4 workers of the pool qtp", "in Shop.backend, wait for 127.0.0.1:", "ConcurrentBag.handoffQueue"}},
	{"NettyShop ownLoop 4 2", "pool-starvation", []string{"the event loop", "still in its own queue"}},
	{"TomcatShop nested 8 200", "stall", []string{"8 workers of the pool http-nio", "may hold them all"}},
	{"TomcatShop backend 16 10", "stall", []string{"in Shop.backend, wait for 127.0.0.1:", "holds up 6 threads and 6 queued tasks"}},
	{"JettyShop leak 16 12", "stall", []string{"workers of the pool qtp", "HikariDataSource.getConnection from Shop.answer"}},
	{"JettyShop locked 16 12", "contention", []string{"Shop.prices", "which waits for 127.0.0.1:"}},
	{"NettyShop backend 4 2", "stall", []string{"in Shop.backend, wait for 127.0.0.1:", "serves none of its channels"}},
	{"NettyShop forgotten 4 2", "orphaned-wait", []string{"nioEventLoopGroup", "nothing can complete"}},
}

func namesEachWedge(t *testing.T, wedges []wedge) {
	t.Helper()
	for _, w := range wedges {
		t.Run(w.command, func(t *testing.T) {
			t.Parallel()
			p := jdktest.StartServer(t, w.command)
			settles(t, p, w.kind, w.phrases...)
			first(t, diagnose(t, satest.Snapshot(t, p)), w.kind, w.phrases...)
		})
	}
}

// The soak has the other ways.
func TestWedgedServersAreNamed(t *testing.T) {
	t.Parallel()
	namesEachWedge(t, wedges[:3])
}
