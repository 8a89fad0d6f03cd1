package debugger

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// The search for the other ends of pipes reads at most this many descriptors of each process, and this many in all.
const (
	maxNeighbourFiles = 1 << 12
	maxSearchedFiles  = 1 << 17
)

func (p *process) neighbours() []Neighbour {
	self := p.asNeighbour(p.pipeEnds(maxSearchedFiles))
	shared := map[string]bool{}
	for _, end := range self.Pipes {
		shared[end.Path] = true
	}
	parents, lockers := parentsOfAll(), lockHolders(fileText("/proc/locks"), p.pid)
	found, budget := []Neighbour{self}, maxSearchedFiles
	for _, pid := range searchOrder(parents, p.pid) {
		other := &process{pid: pid}
		var ends []PipeEnd
		if budget > 0 {
			var searched int
			ends, searched = other.searchPipes(maxNeighbourFiles)
			budget -= searched
		}
		locks, related := slices.Contains(lockers, pid), descends(parents, pid, p.pid)
		if !related {
			ends = slices.DeleteFunc(ends, func(end PipeEnd) bool { return !shared[end.Path] })
		}
		if locks || related || len(ends) > 0 {
			n := other.asNeighbour(ends)
			n.Locks = locks
			found = append(found, n)
		}
	}
	return found
}

// parentsOfAll has the parent of every process that can be seen.
func parentsOfAll() map[int]int {
	entries, _ := os.ReadDir("/proc") // then there are none
	parents := map[int]int{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			stat, _ := readSmallFile("/proc/" + entry.Name() + "/stat") // then it has ended
			if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
				parents[pid], _ = strconv.Atoi(fields[1])
			}
		}
	}
	return parents
}

// searchOrder lists all other processes but this program, those nearest in number first: a pipe's two ends mostly
// start together.
func searchOrder(parents map[int]int, target int) []int {
	var pids []int
	for pid := range parents {
		if pid != target && pid != os.Getpid() {
			pids = append(pids, pid)
		}
	}
	distance := func(pid int) int { return max(2*(pid-target), 2*(target-pid)+1) }
	slices.SortFunc(pids, func(a, b int) int { return distance(a) - distance(b) })
	return pids
}

func descends(parents map[int]int, pid, ancestor int) bool {
	// Pids may be used again while they are being listed, and so make a ring.
	for range len(parents) {
		if pid = parents[pid]; pid == ancestor || pid == 0 {
			break
		}
	}
	return pid == ancestor
}

// lockHolders reads the format of /proc/locks, in which the waiters for a lock follow its holder, each after an arrow.
func lockHolders(locks string, waiter int) (holders []int) {
	const pidColumn = 4
	holder := 0
	for line := range strings.Lines(locks) {
		columns := strings.Fields(strings.Replace(line, "->", "", 1))
		if len(columns) <= pidColumn {
			continue
		}
		switch pid, _ := strconv.Atoi(columns[pidColumn]); {
		case !strings.Contains(line, "->"):
			holder = pid
		case pid == waiter:
			holders = append(holders, holder)
		}
	}
	return holders
}

func (p *process) asNeighbour(ends []PipeEnd) Neighbour {
	status := p.text("status")
	n := Neighbour{
		PID: p.pid, Alias: p.pid, Parent: int(numberAfter(status, "PPid")), Name: strings.TrimSpace(p.text("comm")),
		State: wordAfter(status, "State"), Call: parseCall(p.text("syscall"), nil), Pipes: ends,
	}
	if aliases := strings.Fields(p.status("NSpid")); len(aliases) > 0 {
		n.Alias, _ = strconv.Atoi(aliases[len(aliases)-1])
	}
	if n.Call != nil && n.Call.FD >= 0 {
		n.File, _ = os.Readlink(p.path("fd/" + strconv.Itoa(n.Call.FD))) // then it is unknown
	}
	return n
}

func (p *process) pipeEnds(limit int) []PipeEnd {
	ends, _ := p.searchPipes(limit)
	return ends
}

// searchPipes also returns how many descriptors it looked at.
func (p *process) searchPipes(limit int) (ends []PipeEnd, searched int) {
	dir, err := os.Open(p.path("fd"))
	if err != nil {
		return nil, 0 // it is another user's
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(limit)
	for _, name := range names {
		link := p.path("fd/" + name)
		if path, _ := os.Readlink(link); strings.HasPrefix(path, "pipe:") {
			// The link's own mode says how the file is open.
			const ownerWrites = 0o200
			if info, err := os.Lstat(link); err == nil {
				fd, _ := strconv.Atoi(name)
				ends = append(ends, PipeEnd{FD: fd, Path: path, Writes: info.Mode()&ownerWrites != 0})
			}
		}
	}
	return ends, len(names)
}
