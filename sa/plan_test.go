package sa

import (
	"errors"
	"strings"
	"testing"

	"example.com/jvmsa/sa/debugger"
)

func TestPlan(t *testing.T) {
	const mb, gb = 1 << 20, 1 << 30
	usual := targetSize{heap: gb, copy: gb + 100*mb, parsable: true}
	swarm, dump := job{virtualThreads: 1_000_000}, job{writes: true}
	for _, c := range []struct {
		name         string
		work         job
		size         targetSize
		memory, disk int64
		// want is empty for a refusal.
		want   Way
		noRoom bool
	}{
		{"marking", marking, usual, 8 * gb, 0, CopyInMemory, false},
		{"marking beside huge buffers", marking, targetSize{heap: 50 * mb, copy: 20 * gb}, 80 * gb, 0, InPlace, false},
		{"marking without room", marking, usual, gb, 8 * gb, InPlace, true},
		{"a graph that fits only without the copy", graphing, usual, 3 * gb / 2, 8 * gb, InPlace, true},
		{"a dump", dump, usual, 8 * gb, 0, CopyInMemory, false},
		{"a dump without memory", dump, usual, gb, 8 * gb, CopyOnDisk, true},
		{"a dump without either", dump, usual, gb, gb, "", false},
		{"a million threads", swarm, usual, 8 * gb, 8 * gb, CopyOnDisk, false},
		{"a million threads without a disk", swarm, usual, 8 * gb, 0, CopyInMemory, false},
		{"a million threads without either", swarm, usual, gb, 0, InPlace, true},
		{"few threads in a huge heap", job{virtualThreads: 5000}, targetSize{heap: 30 * gb, copy: 30 * gb}, 80 * gb, 0, InPlace, false},
	} {
		plan, err := c.work.plan(c.size, debugger.Room{Bytes: c.memory, Bound: "the limit"}, func() (debugger.Room, error) {
			if c.disk == 0 {
				return debugger.Room{}, errors.New("no disk")
			}
			return debugger.Room{Bytes: c.disk, Bound: "the disk"}, nil
		})
		if plan.Way != c.want || (plan.NoRoom != nil) != c.noRoom {
			t.Errorf("%s: the plan is %+v, %v", c.name, plan, err)
		}
		if c.want == "" && (!strings.Contains(err.Error(), "the limit leaves 1024 MiB") || !strings.Contains(err.Error(), "the disk leaves")) {
			t.Errorf("%s: the refusal is %q", c.name, err)
		}
	}
}
