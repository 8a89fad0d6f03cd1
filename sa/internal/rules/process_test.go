package rules

import (
	"net/netip"
	"testing"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

func endpoint(port uint16) netip.AddrPort { return netip.AddrPortFrom(netip.IPv6Loopback(), port) }

func TestSpins(t *testing.T) {
	tell(t, []story{
		{name: "one method", looks: 6, findings: "spin", phrases: []string{"spins in Shop.poll"}, play: func(s scene) { s.runs("hot", "Shop.poll", "Shop.run") }},
		{name: "the hot method is named", looks: 6, findings: "spin", phrases: []string{"Shop.run, mostly in Shop.hash"},
			play: func(s scene) { s.runs("hot", []string{"Shop.hash", "Shop.next"}[s.number/5], "Shop.run") }},
		{name: "it leads over the contention", looks: 6, findings: "spin", phrases: []string{"It holds up 3 other threads"},
			play: func(s scene) {
				hot := s.runs("hot", "Shop.poll")
				several(3, "web", func(name string) thread { return s.blocked(name, ledger, hot, "Shop.serve") })
			}},
		{name: "one rest is enough, however little CPU it gets", looks: 6,
			play: func(s scene) {
				hot := s.runs("rounds", "Shop.round")
				hot.Run.CPU, hot.Run.Rests = 30*time.Millisecond, int64(s.number/5)
			}},
		{name: "rests at safepoints do not count", looks: 6, findings: "spin",
			play: func(s scene) { s.runs("hot", "Shop.poll").Run.Rests, s.VM.Safepoints = 1, int64(s.number) }},
		{name: "varied work", looks: 6,
			play: func(s scene) {
				s.runs("busy", []string{"A.a", "B.b"}[s.number%2], []string{"C.c", "D.d"}[s.number%2], "Shop.run")
			}},
	})
}

func (s scene) heap(used int64) {
	s.Memory = look.Memory{HeapUsed: used << 20, HeapLimit: 100 << 20, HeapUsable: 100 << 20, Errors: look.Errors{Counted: true}}
}

func TestMemory(t *testing.T) {
	marked := func(firm int64) func(scene) {
		return func(s scene) {
			s.heap(95)
			s.Heap = &look.HeapAnswers{Retainer: &look.Retainer{Holder: "the static field Shop.cache", Retained: 90 << 20, Live: 93 << 20, Firm: firm << 20}}
		}
	}
	collected := func(s scene) {
		s.heap(80)
		for i := range time.Duration(10) {
			s.Memory.Pauses = append(s.Memory.Pauses, look.Pause{Start: i * time.Second, End: i*time.Second + 950*time.Millisecond})
		}
	}
	tell(t, []story{
		{name: "live objects fill it", looks: 2, findings: "heap-full", phrases: []string{"93%", "Shop.cache"}, play: marked(93)},
		{name: "garbage or soft references do", looks: 2, play: marked(20)},
		{name: "it was too large to mark", looks: 2, notes: "heap-full", play: func(s scene) { s.heap(95) }},
		{name: "a core that thrashes", looks: 1, findings: "gc-thrash", play: func(s scene) { collected(s); s.runs("allocator", "Shop.fill") }},
		{name: "a core that has gone idle", looks: 1, play: func(s scene) { collected(s); s.sleeps("main", time.Hour, "Shop.main") }},
		{name: "a blocked finalizer comes before the error that it causes", looks: 2, findings: "finalizer-backlog out-of-memory",
			phrases: []string{"3000 dead objects", `held by "query"`},
			play: func(s scene) {
				s.heap(95)
				s.Memory.Errors.Other = 1
				crew := s.pool(3000, 0, s.blocked("Finalizer", ledger, s.sleeps("query", time.Hour, "Shop.query"), "Conn.finalize"))
				crew.Kind, crew.Name, crew.Turnover = look.Finalizer, "the finalizer", nil
			}},
	})
}

func TestProcess(t *testing.T) {
	limit := func(of debugger.Resource, used int64) func(scene) {
		return func(s scene) {
			s.kernel().Limits = []debugger.Limit{{Of: of, Used: used, Most: 100}}
			s.Kernel.Files = []debugger.OpenFile{{FD: 3, Path: "/tmp/part-1"}, {FD: 4, Path: "/tmp/part-2"}}
		}
	}
	inVM := func(s scene, name string, need look.Need) {
		s.waits(name, need, look.Object{}, "Shop.fill").State = runtime.StateRunnable
	}
	tell(t, []story{
		{name: "descriptors", looks: 1, findings: "limit", phrases: []string{"100 of 100 descriptors", "2: /tmp/part-*"}, play: limit(debugger.Descriptors, 100)},
		{name: "mappings", looks: 1, findings: "limit", phrases: []string{"vm.max_map_count"}, play: limit(debugger.MemoryMappings, 97)},
		{name: "the container's memory", looks: 1, findings: "limit", phrases: []string{"page cache"}, play: limit(debugger.ContainerMemory, 97)},
		{name: "room to spare", looks: 1, play: limit(debugger.ContainerTasks, 80)},
		{name: "the code cache", looks: 2, findings: "limit", play: func(s scene) { s.Memory.CodeFull = true }},
		{name: "a code cache that was swept", looks: 2, play: func(s scene) { s.Memory.CodeFull = s.number == 0 }},
		{name: "frozen", looks: 1, findings: "stopped", phrases: []string{"docker unpause"}, play: func(s scene) { s.kernel().Frozen = "/sys/fs/cgroup/app" }},
		{name: "state D", looks: 6, findings: "stall", phrases: []string{`"a long Java name" is stuck in the kernel`, "nfs_wait"},
			play: func(s scene) {
				s.kernel().Tasks[s.reads("a long Java name", "", "Shop.load").OS] = debugger.Task{State: "D", Name: "a long Java nam", Function: "nfs_wait"}
			}},
		{name: "a busy disk", looks: 6,
			play: func(s scene) {
				s.kernel().Tasks[woken(s.reads("loader", "", "Shop.load")).OS] = debugger.Task{State: "D", Rests: int64(s.number)}
			}},
		{name: "a critical region", looks: 6, findings: "critical-region", phrases: []string{`"cipher" is in a JNI`, "1 thread waits for a collection"},
			play: func(s scene) {
				s.reads("cipher", "", "Shop.hold").Critical = true
				inVM(s, "worker", look.Collection)
			}},
		{name: "a critical region that keeps nobody waiting", looks: 2, notes: "unmoved", play: func(s scene) { s.reads("cipher", "", "Shop.hold").Critical = true }},
		{name: "the VM's log goes to a full pipe", looks: 6, findings: "stall", phrases: []string{`"VM Thread" is blocked writing to descriptor 1`},
			play: func(s scene) {
				s.VM.Safepoint.Reached = true
				s.VM.Blocked = []thread{{Name: "VM Thread", Wait: &look.Wait{For: look.Output, FD: 1}}}
				inVM(s, "worker", look.Collection)
			}},
		{name: "a hook that runs on", looks: 6, findings: "exit-blocked", phrases: []string{`shutdown hook "flush"`},
			play: func(s scene) {
				hook := woken(s.sleeps("flush", time.Second, "Shop.flush"))
				s.waits("main", look.End, look.Object{}, "java.lang.ApplicationShutdownHooks.runHooks").Wait.Owners = []thread{hook}
			}},
		{name: "main has returned", looks: 2, notes: "exit-blocked", phrases: []string{`"cleaner" keeps the JVM alive`},
			play: func(s scene) { s.runs("DestroyJavaVM"); s.waits("cleaner", look.Item, lines, "java.lang.Thread.run") }},
		{name: "a thread that is no more", looks: 2, findings: "exit-blocked", phrases: []string{"DetachCurrentThread"},
			play: func(s scene) { s.runs("DestroyJavaVM"); s.runs("attached").Gone = true }},
	})
}

func TestAnExitThatBeginsMeanwhileIsJudgedAnew(t *testing.T) {
	exit := story{looks: 2, play: func(s scene) {
		s.runs("main", []string{"Shop.main", "java.lang.ApplicationShutdownHooks.runHooks"}[s.number])
	}}
	if looks := exit.film(); !Judge(looks).Anew || Judge(looks[1:]).Anew {
		t.Error("only the first look is out of date")
	}
}
