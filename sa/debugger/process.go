package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// A process is a live target.
type process struct {
	pid int
	// started tells this process from a later one with the same pid.
	started time.Duration
	// via is a thread that has not ended, usually the first. The kernel shows
	// a process's memory and files only through such a one (see proc(5)).
	via atomic.Int32
}

// OpenProcess opens a live process without disturbing it. The id of any of its threads will do.
func OpenProcess(pid int) (Target, error) {
	if errNoProcesses != nil {
		return nil, errNoProcesses
	}
	leader, err := strconv.Atoi(valueOf("Tgid", fileText(procPath(pid, "status"))))
	if err != nil {
		return nil, noSuchProcess(strconv.Itoa(pid))
	}
	stat, err := readStat(procPath(leader, "stat"))
	if err != nil {
		return nil, noSuchProcess(strconv.Itoa(pid))
	}
	p := &process{pid: leader, started: stat.started}
	if stat.State == "Z" {
		p.changeVia()
	}
	return p, nil
}

func noSuchProcess(pid string) error {
	return Errorf(NotFound, "there is no process %s; `sa ps` lists the JVMs here, and a file of that name is ./%[1]s", pid)
}

func (p *process) Live() bool      { return true }
func (p *process) PID() int        { return p.pid }
func (p *process) Time() time.Time { return time.Now() }
func (p *process) Close() error    { return nil }

func (p *process) Memory(ctx context.Context) *Memory {
	return &Memory{ctx: ctx, source: newPageCache(p.read)}
}

func (p *process) Mappings() ([]Mapping, error) {
	text, err := os.ReadFile(p.path("maps"))
	if len(text) == 0 && p.changeVia() {
		return p.Mappings()
	}
	if err != nil {
		return nil, p.explain(err)
	}
	if len(text) == 0 && !p.exists() {
		return nil, p.exited()
	}
	return parseMaps(string(text))
}

func (p *process) filesFor(m Mapping) []string {
	// The first works for a deleted file too, but needs more privilege.
	return []string{p.path(fmt.Sprintf("map_files/%x-%x", uint64(m.Start), uint64(m.End))), p.path("root") + m.File()}
}

func procPath(id int, name string) string { return "/proc/" + strconv.Itoa(id) + "/" + name }

func (p *process) path(name string) string { return procPath(p.member(), name) }

func (p *process) member() int { return cmp.Or(int(p.via.Load()), p.pid) }

// oldestThread returns one that has not ended, or 0 if the process has.
func (p *process) oldestThread() int {
	leader, err := readStat(procPath(p.pid, "stat"))
	switch {
	case err != nil || leader.started != p.started:
		return 0
	case leader.State != "Z":
		return p.pid
	}
	names, _ := namesIn(procPath(p.pid, "task")) // then it has just ended
	for _, name := range names {
		if stat, err := readStat(procPath(p.pid, "task/"+name+"/stat")); err == nil && stat.State != "Z" && stat.State != "X" {
			id, _ := strconv.Atoi(name)
			return id
		}
	}
	return 0
}

// changeVia reports whether it has replaced a thread that has ended.
func (p *process) changeVia() bool {
	before, now := p.member(), p.oldestThread()
	if now != 0 {
		p.via.Store(int32(now))
	}
	return now != 0 && now != before
}

// text returns a file of /proc/PID, or "".
func (p *process) text(name string) string {
	text, _ := os.ReadFile(p.path(name))
	return string(text)
}

// status returns one value of /proc/PID/status, or "".
func (p *process) status(key string) string { return valueOf(key, p.text("status")) }

// tracerOf returns the id of the thread that traces one of the target's, or "".
func (p *process) tracerOf(id ThreadID) string {
	status := fileText(p.threadPath(id, "status"))
	if tracer := valueOf("TracerPid", status); tracer != "0" {
		return tracer
	}
	return ""
}

// valueOf finds a value among lines such as "Key:  value".
func valueOf(key, lines string) string {
	_, rest, _ := strings.Cut("\n"+lines, "\n"+key+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

func (p *process) exists() bool { return p.oldestThread() != 0 }

// HasExited is false for a core.
func HasExited(target Target) bool {
	p, live := target.(*process)
	return live && !p.exists()
}

func (p *process) exited() error { return Errorf(NotFound, "process %d has exited", p.pid) }

// explain turns the kernel's refusal into its likely cause.
func (p *process) explain(err error) error {
	// An exiting process loses its memory before it becomes a zombie.
	if !p.exists() || errors.Is(err, syscall.ESRCH) {
		return p.exited()
	}
	if !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot read process %d: %w", p.pid, err)
	}
	advice := "sa needs CAP_SYS_PTRACE (in Docker, --cap-add=SYS_PTRACE)"
	owner, _, _ := strings.Cut(p.status("Uid"), "\t")
	yama, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	switch scope := strings.TrimSpace(string(yama)); {
	case os.Geteuid() != 0 && owner != strconv.Itoa(os.Geteuid()):
		advice = "it belongs to uid " + owner + ", so run sa as that user or with sudo"
	case scope == "3":
		advice = "kernel.yama.ptrace_scope is 3, which forbids it until reboot; read a core instead"
	case os.Geteuid() != 0 && scope != "" && scope != "0":
		advice = "kernel.yama.ptrace_scope is " + scope + ", so run sa with sudo"
	}
	return Errorf(Permission, "not allowed to read process %d: %s", p.pid, advice)
}
