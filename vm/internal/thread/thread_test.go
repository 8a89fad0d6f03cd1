package thread

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"example.com/jvmsa/vm/internal/layout"
)

func newObject() layout.Oop {
	o := layout.Oop(layout.Allocate(layout.ElementsOffset))
	o.Format(0)
	return o
}

// run waits for some Java threads, whose ids count from 10.
func run(t *testing.T, count int, body func(self *Thread, index int)) {
	t.Helper()
	var group sync.WaitGroup
	for i := range count {
		self := new(Thread)
		if err := self.Init(layout.OrdinaryThread, 0); err != nil {
			t.Fatal(err)
		}
		self.Java.OwnerID = int64(10 + i)
		group.Go(func() {
			runtime.LockOSThread()
			self.Register()
			self.Adopt()
			defer self.Unregister()
			body(self, i)
		})
	}
	group.Wait()
}

func (t *Thread) lock(o layout.Oop) {
	if m := t.TryLock(o); m != nil {
		t.Enter(m)
	}
}

func TestLocksExcludeWhileTheyInflateAndDeflate(t *testing.T) {
	const threads, rounds = 4, 5000
	o, count, hashes := newObject(), 0, [threads]int32{}
	run(t, threads, func(self *Thread, index int) {
		for round := range rounds {
			self.lock(o)
			self.lock(o)
			seen := count
			if round%500 == index {
				self.Block(Yield)
			}
			count = seen + 1
			if held := [...]bool{self.Unlock(o), self.Unlock(o), self.Unlock(o)}; held != [...]bool{true, true, false} {
				t.Error("a lock was not held exactly twice")
			}
			if hash := self.Hash(o); round > 0 && hash != hashes[index] {
				t.Error("the hash changed")
			} else {
				hashes[index] = hash
			}
			if self.Poll(); round%250 == 0 {
				self.AtSafepoint(func(time.Duration) { DeflateMonitors() })
			}
		}
	})
	if count != threads*rounds || hashes[0] != hashes[threads-1] {
		t.Errorf("counted to %d, with the hashes %v", count, hashes)
	}
}

func TestManyLocksInAnyOrder(t *testing.T) {
	run(t, 1, func(self *Thread, _ int) {
		objects := make([]layout.Oop, 2*layout.LockStackCapacity)
		for i := range objects {
			objects[i] = newObject()
			self.lock(objects[i])
			self.lock(objects[0])
		}
		for i, o := range objects {
			if !self.Unlock(o) || self.Holds(o) != (i == 0) {
				t.Errorf("object %d is wrong after one unlock", i)
			}
		}
		held := 0
		for self.Unlock(objects[0]) {
			held++
		}
		if held != len(objects) {
			t.Errorf("the first object was held %d more times, not %d", held, len(objects))
		}
	})
}

func TestASafepointStopsEveryThread(t *testing.T) {
	const threads = 3
	var progress [threads]int
	var done bool
	run(t, threads, func(self *Thread, index int) {
		for index != 0 && !done {
			progress[index]++
			self.Poll()
		}
		for round := 0; index == 0 && !done; round++ {
			self.AtSafepoint(func(time.Duration) {
				before := progress
				time.Sleep(time.Millisecond)
				if progress != before {
					t.Error("a thread ran during a safepoint")
				}
				done = round >= 20 && progress[1] > 0 && progress[2] > 0
			})
			self.Block(func() { time.Sleep(time.Millisecond) })
		}
	})
}

func TestAnEventKeepsOnePermit(t *testing.T) {
	var e Event
	e.Signal()
	e.Signal()
	e.Wait(Forever)
	if e.Take() {
		t.Error("two signals gave two permits")
	}
	go e.Signal()
	e.Wait(Forever)
}
