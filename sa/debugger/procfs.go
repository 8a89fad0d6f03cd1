package debugger

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// clockTick is the unit of times in /proc, which is fixed on x86-64.
const clockTick = 10 * time.Millisecond

// parseMaps reads the format of /proc/PID/maps.
func parseMaps(text string) ([]Mapping, error) {
	var mappings []Mapping
	for line := range strings.Lines(text) {
		// The path comes last, and may hold spaces.
		columns := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(columns) < 6 || len(columns[1]) != 4 {
			return nil, fmt.Errorf("unexpected line in the memory map: %q", line)
		}
		from, to, _ := strings.Cut(columns[0], "-")
		start, _ := strconv.ParseUint(from, 16, 64)
		end, _ := strconv.ParseUint(to, 16, 64)
		offset, _ := strconv.ParseInt(columns[2], 16, 64)
		inode, _ := strconv.ParseUint(columns[4], 10, 64)
		mode := columns[1]
		mappings = append(mappings, Mapping{
			Range:    Range{Address(start), Address(end)},
			Readable: mode[0] == 'r', Writable: mode[1] == 'w', Executable: mode[2] == 'x', Shared: mode[3] == 's',
			Path: strings.TrimLeft(columns[5], " "), Offset: offset, Inode: inode,
		})
	}
	return mappings, nil
}

type procStat struct {
	ThreadStat
	started time.Duration // since boot
	threads int
}

func readStat(path string) (procStat, error) { return readStatAt(workingDir, path) }

func readStatAt(dir int, path string) (procStat, error) {
	text, err := readSmallFileAt(dir, path)
	if err != nil {
		return procStat{}, err
	}
	// The name is in parentheses, and may hold them too.
	open, shut := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	var fields [20]string
	for i, rest := 0, strings.TrimSpace(text[shut+1:]); i < len(fields); i++ {
		fields[i], rest, _ = strings.Cut(rest, " ")
	}
	if open < 0 || shut < open || fields[len(fields)-1] == "" {
		return procStat{}, fmt.Errorf("unexpected contents of %s", path)
	}
	// number takes a field by the number that proc(5) gives it.
	number := func(field int) int { n, _ := strconv.Atoi(fields[field-3]); return n }
	return procStat{
		ThreadStat: ThreadStat{
			Name: text[open+1 : shut], State: fields[0], Nice: number(19),
			CPU: time.Duration(number(14)+number(15)) * clockTick,
		},
		started: time.Duration(number(22)) * clockTick, threads: number(20),
	}, nil
}

// readSmallFile takes three system calls where os.ReadFile takes nine, which counts with thousands of threads.
func readSmallFile(path string) (string, error) { return readSmallFileAt(workingDir, path) }

// namesIn lists a directory in the kernel's order, which for threads is that of their starts.
func namesIn(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

func (p *process) threadIDs() ([]ThreadID, error) {
	names, err := namesIn(procPath(p.pid, "task"))
	if err != nil {
		return nil, p.explain(err)
	}
	ids := make([]ThreadID, 0, len(names))
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, ThreadID(id))
		}
	}
	return ids, nil
}

func (p *process) threadPath(id ThreadID, name string) string {
	return procPath(p.pid, "task/"+strconv.Itoa(int(id))+"/"+name)
}

func (p *process) ThreadStats() map[ThreadID]ThreadStat {
	uptime := sinceBoot()
	tasks, err := os.Open(procPath(p.pid, "task"))
	if err != nil {
		return nil // a process that has gone has no stats
	}
	defer tasks.Close()
	names, _ := tasks.Readdirnames(0)
	dir, stats := int(tasks.Fd()), make(map[ThreadID]ThreadStat, len(names))
	for _, name := range names {
		stat, err := readStatAt(dir, name+"/stat")
		if err != nil {
			continue
		}
		stat.Age = max(uptime-stat.started, 1)
		// The scheduler counts nanoseconds, where the kernel has that file.
		text, _ := readSmallFileAt(dir, name+"/schedstat")
		if times := strings.Fields(text); len(times) > 1 && times[0] != "0" {
			ran, _ := strconv.Atoi(times[0])
			queued, _ := strconv.Atoi(times[1])
			stat.CPU, stat.Queued = time.Duration(ran), time.Duration(queued)
		}
		id, _ := strconv.Atoi(name)
		stats[ThreadID(id)] = stat.ThreadStat
	}
	return stats
}

// fileText returns "" for a file that cannot be read.
func fileText(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}
