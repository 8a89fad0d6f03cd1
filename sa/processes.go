package sa

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Process is a JVM on this machine.
type Process struct {
	PID int `json:"pid"`
	// ContainerPID is its id in its own pid namespace, if that is another.
	ContainerPID int    `json:"containerPid,omitempty"`
	User         string `json:"user"`
	// Version is the VM's. It is empty if the process cannot be read, and then Problem says why.
	Version string `json:"version"`
	Command string `json:"command"`
	Problem string `json:"problem,omitempty"`
}

// A ProcessList is the result of Processes.
type ProcessList struct {
	Processes []Process `json:"processes"`
	Partial
}

// Processes lists the JVMs on this machine, those in containers too. It stops none of them.
func Processes(ctx context.Context) (*ProcessList, error) {
	pids, err := PIDs()
	list := &ProcessList{}
	for _, pid := range pids {
		list.Processes = append(list.Processes, describeProcess(ctx, pid))
	}
	return whole(list, cmp.Or(err, ctx.Err()))
}

// PIDs are those of the JVMs on this machine, in ascending order. It reads the memory of none.
func PIDs() (pids []int, err error) {
	if goruntime.GOOS != "linux" {
		return nil, debugger.Errorf(debugger.Unsupported,
			"live JVMs can be listed and read only on Linux, and this is %s", goruntime.GOOS)
	}
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && mayBeJVM(entry.Name()) {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids, err
}

func mayBeJVM(pid string) bool {
	mappings, err := os.ReadFile("/proc/" + pid + "/maps")
	if errors.Is(err, fs.ErrPermission) {
		name, _ := os.ReadFile("/proc/" + pid + "/comm") // then it has exited
		return string(name) == "java\n"
	}
	if len(mappings) == 0 {
		// The first thread may have ended, and left the others.
		threads, _ := filepath.Glob("/proc/" + pid + "/task/*/maps") // the pattern is well formed
		for i := 0; i < len(threads) && len(mappings) == 0; i++ {
			mappings, _ = os.ReadFile(threads[i]) // then it has ended too
		}
	}
	return bytes.Contains(mappings, []byte("jvm")) && loadedVM.Match(mappings)
}

// loadedVM matches libjvm, or what jvm has in its place. A debugger maps the library too, but as shared.
var loadedVM = regexp.MustCompile(`(?m)^\S+ r..p .*(libjvm\.so|memfd:jvm-stub)`)

func describeProcess(ctx context.Context, pid int) Process {
	p, dir := Process{PID: pid}, "/proc/"+strconv.Itoa(pid)
	status, _ := os.ReadFile(dir + "/status") // if it has exited, Open says so
	for line := range strings.Lines(string(status)) {
		switch fields := strings.Fields(line); {
		case len(fields) > 1 && fields[0] == "Uid:":
			p.User = fields[1]
			if account, err := user.LookupId(p.User); err == nil {
				p.User = account.Username
			}
		case len(fields) > 2 && fields[0] == "NSpid:":
			p.ContainerPID, _ = strconv.Atoi(fields[len(fields)-1])
		}
	}
	jvm, err := Open(ctx, strconv.Itoa(pid), Options{})
	if err == nil {
		defer jvm.Close()
		p.Version = jvm.version.Release
		_, p.Command, err = runtime.Arguments(jvm.running(ctx))
	}
	if err != nil {
		p.Problem = err.Error()
	}
	if p.Command == "" {
		line, _ := os.ReadFile(dir + "/cmdline") // if it has exited, Problem says so
		p.Command = strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " "))
	}
	return p
}
