package rt

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// defaultMaxHeap is a quarter of the machine's memory, or of the container's.
func defaultMaxHeap() int64 {
	memory := int64(4 << 30)
	if info := new(syscall.Sysinfo_t); syscall.Sysinfo(info) == nil {
		memory = int64(info.Totalram) * int64(info.Unit)
	}
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path) // no such file, no limit
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			memory = min(memory, limit)
		}
	}
	return max(memory/4&^(2<<20-1), 8<<20)
}
