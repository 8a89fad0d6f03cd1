package rules

import (
	"math/rand/v2"
	"testing"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/look"
)

var someNeeds = []look.Need{
	look.Monitor, look.Lock, look.Class, look.End, look.Result, look.Permit, look.Room, look.Item, look.Count, look.Termination,
	look.Sleep, look.Input, look.Output, look.Accept, look.Child, look.Collection, look.Exit,
}

// A source may know little, and a damaged target may say anything. Each look repeats the first, but for a few changes.
func randomScene(seed uint64) func(scene) {
	return func(s scene) {
		steady, changing := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, uint64(1+s.number)))
		pick := func(n int) int {
			if usual := steady.IntN(n); changing.IntN(40) > 0 {
				return usual
			}
			return changing.IntN(n)
		}
		stacks := [][]string{nil, {"Shop.borrow"}, {"Shop.send", "Shop.run"}, {"java.lang.ApplicationShutdownHooks.runHooks"}}
		threads := several(6, "t", func(name string) thread {
			on := look.Object{Address: look.Address(pick(3)), Class: "Shop", Static: pick(2) == 0, Private: pick(9) == 0}
			t := s.waits(name, someNeeds[pick(len(someNeeds))], on, stacks[pick(len(stacks))]...)
			t.Mark, t.Critical, t.Run.Woke = uint64(pick(2)), pick(20) == 0, pick(5) == 0
			s.kernel().Tasks[t.OS+debugger.ThreadID(pick(2))*50] = debugger.Task{State: []string{"S", "S", "R", "D"}[pick(4)], Asleep: time.Second}
			if pick(4) == 0 {
				timed(t, time.Duration(pick(3))*time.Minute)
			}
			return t
		})
		crew := s.pool(pick(3)-1, 0, threads[:1+pick(3)]...)
		crew.Kind = look.CrewKind(pick(5))
		for _, t := range threads {
			switch other := threads[pick(len(threads))]; pick(6) {
			case 0, 1:
				t.Wait.Owners = []thread{other}
			case 2:
				t.Wait.Enders = []thread{other}
			case 3:
				t.Wait.QueuedIn = crew
			case 4:
				t.Wait = nil
			}
		}
	}
}

func TestAnyLooksGetAWellFormedVerdict(t *testing.T) {
	for seed := range uint64(3000) {
		func() {
			defer func() {
				if problem := recover(); problem != nil {
					t.Errorf("seed %d: %v", seed, problem)
					panic(problem)
				}
			}()
			for _, f := range Judge(story{looks: []int{1, 2, 6}[seed%3], play: randomScene(seed)}.film()).Findings {
				for i, link := range f.Chain {
					if link.Behind >= i || len(link.Threads) == 0 {
						t.Fatalf("seed %d: link %d of %s", seed, i, f.Summary)
					}
				}
			}
		}()
	}
}
