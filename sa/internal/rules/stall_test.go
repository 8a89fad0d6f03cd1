package rules

import (
	"fmt"
	"testing"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
)

var (
	permits = static("permits", "java.util.concurrent.Semaphore")
	lines   = static("lines", "java.util.concurrent.ArrayBlockingQueue")
	ledger  = static("ledger", "java.lang.Object")
	future  = look.Object{Address: 0x1000, Class: "java.util.concurrent.CompletableFuture"}
)

func (s scene) onPermits(n int) []thread {
	return several(n, "web", func(name string) thread { return s.waits(name, look.Permit, permits, "Shop.serve") })
}

func (s scene) fullPipe() thread {
	writer := s.reads("writer", "", "Shop.drain")
	writer.Wait.For, writer.Wait.FD = look.Output, 1
	s.kernel().Files = []debugger.OpenFile{{FD: 1, Path: "pipe:[7]"}}
	s.Kernel.Neighbours = []debugger.Neighbour{{PID: 1}, {PID: 9, Name: "less", State: "T", Pipes: []debugger.PipeEnd{{Path: "pipe:[7]"}}}}
	return writer
}

func TestStalls(t *testing.T) {
	tell(t, []story{
		{name: "a pool with a backlog waits for permits", looks: 6, findings: "stall",
			phrases: []string{"all 3 workers of the pool", "Shop.permits (Semaphore)", "The queue grew by 5 in 5.0 s"},
			play:    func(s scene) { s.pool(4+s.number, 7, s.onPermits(3)...) }},
		{name: "one look says that it is one", looks: 1, findings: "stall", phrases: []string{"This is one look"},
			play: func(s scene) { s.pool(4, 7, s.onPermits(3)...) }},
		{name: "plain threads wait for permits", looks: 6, findings: "stall", play: func(s scene) { s.onPermits(2) }},
		{name: "the writer leads, and not those behind it", looks: 6, findings: "stall",
			phrases: []string{`"writer", in Shop.drain, is blocked writing to descriptor 1 (stdout), a full pipe`, "process 9 (less), which has been stopped", "holds up 8 threads"},
			play: func(s scene) {
				writer := s.fullPipe()
				several(8, "web", func(name string) thread {
					t := s.waits(name, look.Room, lines, "Shop.log")
					t.Wait.Enders = []thread{writer}
					return t
				})
			}},
		{name: "a ring through a latch leads with the latch", looks: 6, findings: "stall",
			phrases: []string{`"holder", in Shop.hold, waits for Shop.ready`, `"opener" seems able to end the wait, and waits to lock`},
			play: func(s scene) {
				holder := s.waits("holder", look.Count, static("ready", "CountDownLatch"), "Shop.hold")
				holder.Wait.Enders = []thread{s.blocked("opener", ledger, holder, "Shop.open")}
			}},
		{name: "workers poll for what never comes", looks: 6, findings: "stall", phrases: []string{"keeps waking"},
			play: func(s scene) { s.pool(3, 0, woken(s.sleeps("web", time.Millisecond, "Shop.poll"))) }},
		{name: "an event loop needs no queue to be held up", looks: 6, findings: "stall", phrases: []string{"serves none of its channels"},
			play: func(s scene) {
				crew := s.pool(0, 0, s.reads("loop", "db:5432", "Shop.query"))
				crew.Kind, crew.Name = look.EventLoop, `the event loop "loop"`
			}},
		{name: "an event loop stays in one task", looks: 6, findings: "stall", phrases: []string{"has finished no task in 5.0 s"},
			play: func(s scene) { s.pool(3, 0, woken(s.runs("loop", "Shop.render"))).Kind = look.EventLoop }},
		{name: "a periodic task never comes back", looks: 6, findings: "stall", phrases: []string{"due again"},
			play: func(s scene) { s.pool(0, 0, s.waits("cron", look.Count, ledger, "Shop.tick")).Overruns = true }},
		{name: "a producer tries again and again", looks: 6, findings: "stall",
			play: func(s scene) { woken(timed(s.waits("web", look.Room, lines, "Ring.publish"), 0)).Mark = 7 }},
		{name: "a server's requests wait, with threads to spare", looks: 6, findings: "stall",
			play: func(s scene) {
				crew := s.pool(0, int64(s.number), several(2, "http", func(name string) thread { return s.reads(name, "db:5432", "Shop.query") })...)
				crew.Kind, crew.Maximum = look.Server, 200
			}},
		{name: "a lone borrower", looks: 6, findings: "stall", phrases: []string{"may have leaked"},
			play: func(s scene) { timed(s.waits("main", look.Item, lines, "Pool.borrowObject", "Shop.main"), time.Minute) }},
		{name: "a thread that only reports on the pool does not lead", looks: 6, findings: "stall", phrases: []string{`"web", in Pool.borrow, waits`},
			play: func(s scene) {
				s.waits("web", look.Item, lines, "Pool.borrow").Wait.Enders = []thread{woken(s.sleeps("monitor", time.Second, "Shop.report"))}
			}},
		{name: "a future behind a silent peer", looks: 6, findings: "stall", phrases: []string{"waits for db:5432 to send"},
			play: func(s scene) {
				s.waits("main", look.Result, future, "Shop.main").Wait.Owners = []thread{s.reads("task", "db:5432", "Shop.query")}
			}},
		{name: "a child waits for its output to be read", looks: 6, findings: "stall",
			phrases: []string{"child process 5 (tar), which is blocked writing", "this JVM's descriptor 8"},
			play: func(s scene) {
				s.waits("main", look.Child, look.Object{}, "Shop.main").Wait.Child = 5
				s.kernel().Neighbours = []debugger.Neighbour{
					{PID: 1, Pipes: []debugger.PipeEnd{{FD: 8, Path: "pipe:[7]"}}},
					{PID: 55, Alias: 5, Parent: 1, Name: "tar", Call: &debugger.Call{Name: "write", FD: 2}, File: "pipe:[7]"},
				}
			}},
		{name: "every worker waits for a peer", looks: 6, findings: "io-wait", phrases: []string{"db:5432: 2 workers"},
			play: func(s scene) {
				s.pool(9, 0, several(2, "web", func(name string) thread { return s.reads(name, "db:5432", "Shop.query") })...)
			}},
		{name: "two pools wait for each other's queues", looks: 1, findings: "pool-starvation", phrases: []string{"each other's queues"},
			play: func(s scene) {
				a, b := s.waits("a", look.Result, future, "Shop.a"), s.waits("b", look.Result, ledger, "Shop.b")
				b.Wait.QueuedIn, a.Wait.QueuedIn = s.pool(1, 0, a), s.pool(1, 0, b)
			}},
		{name: "a pool's worker exits, and a hook waits for that pool", looks: 1, findings: "pool-starvation",
			phrases: []string{"so the JVM cannot exit", `"loop" waits for "hook" to end`, `"hook" waits for the queued`},
			play: func(s scene) {
				hook := s.waits("hook", look.Result, future, "Shop.stop")
				loop := s.waits("loop", look.End, look.Object{}, "java.lang.ApplicationShutdownHooks.runHooks", "Shop.quit")
				loop.Wait.Owners, hook.Wait.QueuedIn = []thread{hook}, s.pool(1, 0, loop)
			}},
		{name: "the holder of a lock takes one item, and is no consumer", looks: 6, findings: "stall",
			phrases: []string{"Shop.lines", "holds up 2 threads"},
			play: func(s scene) {
				holder := s.waits("holder", look.Item, lines, "Shop.serve")
				holder.Wait.TakesOne = true
				several(2, "web", func(name string) thread { return s.blocked(name, ledger, holder, "Shop.serve") })
			}},
		{name: "a deadlock explains the pool behind it", looks: 6, findings: "deadlock", phrases: []string{"It holds up 1 other thread", "5 tasks queued"},
			play: func(s scene) {
				a := s.blocked("a", ledger, nil, "Shop.a")
				a.Wait.Owners[0] = s.blocked("b", lines, a, "Shop.b")
				s.pool(5, 0, s.blocked("web", lines, a, "Shop.serve"))
			}},
		{name: "connections pile up at a listener", looks: 6, findings: "stall", phrases: []string{"nothing accepts the 6 waiting connections", `"server"`},
			play: func(s scene) {
				s.reads("server", "client:1", "Shop.serve")
				s.kernel().Files = []debugger.OpenFile{{FD: 4, Socket: &debugger.Socket{State: "LISTEN", Unread: int64(1 + s.number)}}}
				s.Kernel.Files[0].Socket.Local = endpoint(80)
			}},
	})
}

func TestWhatIsNoStall(t *testing.T) {
	tell(t, []story{
		{name: "a throttled pool that completes tasks", looks: 6,
			play: func(s scene) {
				workers := s.onPermits(3)
				woken(workers[0])
				s.pool(50, int64(s.number), workers...)
			}},
		{name: "a long line whose front gets through", looks: 6,
			play: func(s scene) {
				for i := s.number; i < 40; i++ {
					s.waits(fmt.Sprint("web-", i), look.Permit, permits, "Shop.serve")
				}
			}},
		{name: "one look at workers that woke just now", looks: 1, notes: "unmoved",
			play: func(s scene) {
				workers := s.onPermits(3)
				for _, t := range workers {
					s.asleep(t, 50*time.Millisecond, 900)
				}
				s.pool(50, 900, workers...)
			}},
		{name: "a long computation", looks: 6, notes: "stall", play: func(s scene) { s.pool(3, 0, woken(s.runs("batch", "Shop.render"))) }},
		{name: "a periodic long poll", looks: 6, notes: "unmoved",
			play: func(s scene) { s.pool(0, 0, timed(s.reads("cron", "hub:443", "Shop.poll"), 0)).Overruns = true }},
		{name: "a producer gets through now and then", looks: 6,
			play: func(s scene) {
				woken(timed(s.waits("web", look.Room, lines, "Ring.publish"), 0)).Mark = uint64(1 + s.number)
			}},
		{name: "a core of a server with two requests at the database", looks: 1, notes: "unmoved",
			play: func(s scene) {
				crew := s.pool(0, 0, several(2, "http", func(name string) thread { return s.reads(name, "db:5432", "Shop.query") })...)
				crew.Kind, crew.Maximum = look.Server, 200
			}},
		{name: "slow tasks that sleep", looks: 6, notes: "stall",
			play: func(s scene) { s.pool(50, 0, s.sleeps("web", 20*time.Second, "Shop.work")) }},
		{name: "consumers on an empty queue", looks: 6,
			play: func(s scene) {
				several(9, "consumer", func(name string) thread { return s.waits(name, look.Item, lines, "Shop.consume") })
			}},
		{name: "long polls are listed", looks: 6, notes: "unmoved", phrases: []string{"9 threads sat in the middle of work", "hub:443"},
			play: func(s scene) {
				s.pool(0, 0, several(9, "poller", func(name string) thread { return s.reads(name, "hub:443", "Shop.poll") })...)
			}},
		{name: "acceptors take turns", looks: 6, notes: "unmoved",
			play: func(s scene) {
				leader := s.waits("leader", look.Accept, look.Object{}, "java.net.ServerSocket.accept", "Shop.listen")
				several(5, "follower", func(name string) thread { return s.blocked(name, ledger, leader, "Shop.listen") })
			}},
		{name: "consumers take turns, beside one that takes no lock", looks: 6, notes: "unmoved",
			play: func(s scene) {
				s.waits("other", look.Item, lines, "Shop.drain")
				leader := s.waits("leader", look.Item, lines, "Shop.consume")
				several(5, "follower", func(name string) thread { return s.blocked(name, ledger, leader, "Shop.consume") })
			}},
		{name: "a producer runs ahead of an idle consumer", looks: 6, notes: "unmoved",
			play: func(s scene) {
				s.waits("maker", look.Room, lines, "Shop.make").Wait.Enders = []thread{s.waits("server", look.Accept, look.Object{}, "Shop.listen")}
			}},
		{name: "main joins a thread that keeps a server alive", looks: 6, notes: "unmoved",
			play: func(s scene) {
				keeper := s.waits("keeper", look.Result, static("closeFuture", "io.netty.DefaultPromise"), "Shop.serve")
				s.waits("main", look.End, look.Object{}, "Shop.main").Wait.Owners = []thread{keeper}
			}},
	})
}

func TestOrphans(t *testing.T) {
	private := look.Object{Address: 0x2000, Class: "java.util.concurrent.CountDownLatch", Private: true}
	lost := func(s scene, name string) thread {
		t := s.waits(name, look.Result, future, "Shop.run")
		s.Heap = &look.HeapAnswers{Orphans: map[int64]bool{t.ID: true}}
		return t
	}
	tell(t, []story{
		{name: "the idiom in main", looks: 2, notes: "orphaned-wait", play: func(s scene) { s.waits("main", look.Count, private, "Shop.main") }},
		{name: "one that holds up a queue", looks: 2, findings: "orphaned-wait", phrases: []string{"which nothing can complete"},
			play: func(s scene) { s.pool(5, 0, lost(s, "web")) }},
		{name: "one that holds up nothing", looks: 2, notes: "orphaned-wait",
			play: func(s scene) {
				s.reads("server", "client:1", "Shop.serve").Wait.For = look.Accept
				lost(s, "leaked")
			}},
		{name: "one that an exception explains", looks: 2, findings: "orphaned-wait", phrases: []string{"java.io.IOException: refused"},
			play: func(s scene) {
				lost(s, "main")
				s.Heap.Throwables = []*look.Throwable{{Class: "java.io.IOException", Message: "refused", Frames: frames("Shop$1.run")}}
			}},
	})
}

func TestLocks(t *testing.T) {
	convoy := func(s scene, waiters int, owner thread) {
		several(waiters, fmt.Sprint("look", s.number), func(name string) thread { return s.blocked(name, ledger, owner, "Shop.log") })
	}
	tell(t, []story{
		{name: "a crowd behind a sleeper", looks: 6, findings: "contention", phrases: []string{`3 threads wait behind "owner", which is sleeping`},
			play: func(s scene) {
				owner := s.sleeps("owner", time.Hour, "Shop.log")
				several(3, "web", func(name string) thread { return s.blocked(name, ledger, owner, "Shop.log") })
			}},
		{name: "a convoy", looks: 6, findings: "contention", phrases: []string{"Shop.ledger (Object), whose owner keeps changing", "is sleeping"},
			play: func(s scene) { convoy(s, 5, s.sleeps(fmt.Sprint("owner", s.number), time.Millisecond, "Shop.log")) }},
		{name: "a convoy in one look", looks: 1, findings: "contention",
			play: func(s scene) { convoy(s, 5, s.sleeps("owner", time.Millisecond, "Shop.log")) }},
		{name: "a queue that clears", looks: 6,
			play: func(s scene) {
				convoy(s, 9*(s.number%2), s.sleeps(fmt.Sprint("owner", s.number), time.Millisecond, "Shop.log"))
			}},
		{name: "a few behind one that runs, in one look", looks: 1, notes: "unmoved", play: func(s scene) { convoy(s, 5, s.runs("owner", "Shop.log")) }},
	})
}

func TestDoubtsAskForMore(t *testing.T) {
	stuck := func(s scene) { s.pool(4, 7, s.onPermits(3)...) }
	for _, c := range []struct {
		story
		again bool
	}{
		{story{name: "idle", looks: 2, play: func(s scene) { s.waits("consumer", look.Item, lines, "Shop.consume") }}, false},
		{story{name: "stuck for a second", looks: 2, play: stuck}, true},
		{story{name: "stuck for five", looks: 6, play: stuck}, false},
		{story{name: "stuck for a minute before", looks: 2, play: func(s scene) { s.pool(1, 0, s.asleep(s.onPermits(1)[0], time.Minute, 0)) }}, false},
	} {
		if verdict := Judge(c.film()); verdict.Again > 0 != c.again || verdict.Heap.Any() {
			t.Errorf("%s: again in %v, and of the heap %+v", c.name, verdict.Again, verdict.Heap)
		}
	}
}
