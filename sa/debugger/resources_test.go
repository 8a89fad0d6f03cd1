package debugger

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCgroupLimitsOfBothVersions(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"v2/pod/memory.max": "1000\n", "v2/pod/memory.current": "700\n", "v2/pod/memory.events": "oom 5\noom_kill 2\n", "v2/pod/pids.max": "64\n",
		"v2/pod/app/memory.max": "max\n", "v2/pod/app/memory.current": "600\n", "v2/pod/app/cpu.max": "150000 100000\n", "v2/pod/cpu.max": "max 100000\n",
		"memory/memory.limit_in_bytes": "9223372036854771712\n", "memory/app/memory.limit_in_bytes": "2000\n", "memory/app/memory.usage_in_bytes": "900\n",
		"cpu/app/cpu.cfs_quota_us": "50000\n", "cpu/app/cpu.cfs_period_us": "100000\n", "cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	mounts := parseCgroupMounts(`1 0 0:1 / /v2 rw - cgroup2 cgroup2 rw
2 0 0:2 /docker /memory rw shared:1 - cgroup cgroup rw,memory
3 0 0:3 /docker /cpu rw - cgroup cgroup rw,cpu,cpuacct
`, root)
	for membership, want := range map[string]*Cgroup{
		"0::/pod/app\n": {Usage: 700, Limit: 1000, OOMKills: 2, CPUs: 1.5, Tasks: 64},
		"4:memory:/docker/app\n2:cpu,cpuacct:/docker/app\n0::/\n": {Usage: 900, Limit: 2000, CPUs: 0.5},
		"4:memory:/elsewhere\n":                                   nil,
		"":                                                        nil,
	} {
		if diff := cmp.Diff(want, findCgroup(membership, mounts)); diff != "" {
			t.Errorf("%q:\n%s", membership, diff)
		}
	}
}

func TestSocketsOfBothFamilies(t *testing.T) {
	sockets := parseSockets(`  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 11 1
   1: 0000000000000000FFFF00000100007F:9C40 B80D0120000000000000000001000000:1538 08 00000010:00000002 00:00000000 00000000 0 0 12 1
`)
	for link, want := range map[string]string{
		"socket:[11]": "TCP 127.0.0.1:8080 LISTEN",
		"socket:[12]": "TCP 127.0.0.1:40000 to [2001:db8::1]:5432 CLOSE_WAIT, 16 bytes unsent, 2 unread",
	} {
		if got := sockets[link]; len(sockets) != 2 || got.String() != want {
			t.Errorf("%s is %v, of %d; want %s", link, got, len(sockets), want)
		}
	}
}
