package debugger

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCallsAreToldByTheirArguments(t *testing.T) {
	for text, want := range map[string]*Call{
		"1 0x1 0x7f00 0x2000 0x0 0x0 0x0 0x7ffd 0x7f12":           {Name: "write", FD: 1},
		"45 0x9 0x7f00 0x2000 0x0 0x0 0x0 0x7ffd 0x7f12":          {Name: "read", FD: 9},
		"7 0x7f000000 0x1 0xffffffff 0x0 0x0 0x0 0x7ffd 0x7f12":   {Name: "poll", FD: -1},
		"219 0x7f000000 0x1 0x3e8 0x0 0x0 0x0 0x7ffd 0x7f12":      {Name: "poll", FD: -1, Timed: true},
		"219 0x7f000000 0x89 0x0 0x7f00 0x0 0x0 0x7ffd 0x7f12":    {Name: "futex", FD: -1},
		"219 0x0 0x0 0x7f000000 0x7f000000 0x0 0x0 0x7ffd 0x7f12": {Name: "sleep", FD: -1},
		"999 0x0 0x0 0x0 0x0 0x0 0x0 0x7ffd 0x7f12":               {Name: "system call 999", FD: -1},
		"-1 0x7ffd 0x7f12": nil,
		"running":          nil,
	} {
		if diff := cmp.Diff(want, parseCall(text, nil)); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestOnlyAnInterruptedCallWasBlocked(t *testing.T) {
	const read, write = 0, 1
	for _, c := range []struct {
		call, result int64
		blocked      bool
	}{{read, -512, true}, {read, -4, true}, {read, -11, false}, {read, 5, false}, {write, 5, true}, {write, 100, false}, {-1, -512, false}} {
		thread := Thread{Registers: &Registers{Syscall: c.call, RAX: Address(c.result), RDX: 100}}
		if blocked := thread.Call(nil) != nil; blocked != c.blocked {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheHolderOfAFileLock(t *testing.T) {
	const locks = `1: POSIX  ADVISORY  WRITE 10 fd:00:1 0 EOF
1: -> POSIX  ADVISORY  WRITE 11 fd:00:1 0 EOF
2: FLOCK  ADVISORY  WRITE 20 fd:00:2 0 EOF
2: -> FLOCK  ADVISORY  WRITE 21 fd:00:2 0 EOF
2:  -> FLOCK  ADVISORY  WRITE 22 fd:00:2 0 EOF
`
	if holders := lockHolders(locks, 22); !slices.Equal(holders, []int{20}) {
		t.Error(holders)
	}
}

func TestAContainersMemoryLeavesOutThePageCache(t *testing.T) {
	for _, files := range []map[string]string{
		{"memory.max": "1000", "memory.current": "990", "memory.stat": "anon 500\ninactive_file 300\nactive_file 100\n"},
		{"memory.limit_in_bytes": "1000", "memory.usage_in_bytes": "990", "memory.stat": "active_file 1\ntotal_inactive_file 300\ntotal_active_file 100\n"},
	} {
		dir := t.TempDir()
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if limit := fullest([]string{t.TempDir(), dir}, memoryLimit); limit != (Limit{ContainerMemory, 590, 1000}) {
			t.Errorf("%+v from %v", limit, files)
		}
	}
}
