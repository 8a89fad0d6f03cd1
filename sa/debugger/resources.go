package debugger

import (
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/internal/host"
)

// Resources are what only the kernel knows of a process. A snapshot keeps them, so their keys are a stored format.
// Whatever the kernel would not tell is empty.
type Resources struct {
	// Files are in ascending order of descriptor.
	Files []OpenFile `json:"files,omitempty"`
	// Resident has the mappings of which any part is in memory.
	Resident []Residency `json:"resident,omitempty"`
	Cgroup   *Cgroup     `json:"cgroup,omitempty"`
}

// An OpenFile is a file descriptor.
type OpenFile struct {
	FD int `json:"fd"`
	// Path is a file's, or as in "pipe:[123]".
	Path string `json:"path"`
	// Socket is set for TCP.
	Socket *Socket `json:"socket,omitempty"`
}

// A Socket is one end of a TCP connection, or a listener.
type Socket struct {
	Local  netip.AddrPort `json:"local"`
	Remote netip.AddrPort `json:"remote"`
	// State is as in "ESTABLISHED".
	State string `json:"state"`
	// Unsent counts the bytes that the peer has not acknowledged, and Unread those that the process has not read.
	Unsent int64 `json:"unsent,omitempty"`
	Unread int64 `json:"unread,omitempty"`
}

func (s *Socket) String() string {
	if s.State == "LISTEN" {
		return fmt.Sprintf("TCP %v LISTEN", s.Local)
	}
	return fmt.Sprintf("TCP %v to %v %s, %d bytes unsent, %d unread", s.Local, s.Remote, s.State, s.Unsent, s.Unread)
}

// Residency counts the bytes of a mapping that are in memory.
type Residency struct {
	Range
	Bytes int64 `json:"bytes"`
}

func (c *core) Resources() *Resources {
	if c.snapshot == nil {
		return nil
	}
	return c.snapshot.Resources
}

func (p *process) Resources() *Resources {
	return &Resources{
		Files: p.openFiles(), Resident: parseResidency(p.text("smaps")), Cgroup: findCgroup(p.text("cgroup"), p.cgroupMounts()),
	}
}

func (p *process) openFiles() []OpenFile {
	sockets := parseSockets(p.text("net/tcp") + p.text("net/tcp6"))
	entries, _ := os.ReadDir(p.path("fd")) // then none is known
	var files []OpenFile
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if path, err := os.Readlink(p.path("fd/" + entry.Name())); err == nil {
			files = append(files, OpenFile{FD: fd, Path: path, Socket: sockets[path]})
		}
	}
	slices.SortFunc(files, func(a, b OpenFile) int { return a.FD - b.FD })
	return files
}

// tcpStates are by the kernel's numbers.
var tcpStates = []string{
	"", "ESTABLISHED", "SYN_SENT", "SYN_RECV", "FIN_WAIT1", "FIN_WAIT2", "TIME_WAIT",
	"CLOSE", "CLOSE_WAIT", "LAST_ACK", "LISTEN", "CLOSING",
}

// parseSockets reads the format of /proc/net/tcp. Its keys are what a descriptor links to.
func parseSockets(text string) map[string]*Socket {
	const inode = 9
	sockets := map[string]*Socket{}
	for line := range strings.Lines(text) {
		columns := strings.Fields(line)
		if len(columns) <= inode {
			continue
		}
		var state int
		s := &Socket{Local: host.ParseEndpoint(columns[1]), Remote: host.ParseEndpoint(columns[2])}
		if _, err := fmt.Sscanf(columns[3]+" "+columns[4], "%x %x:%x", &state, &s.Unsent, &s.Unread); err == nil &&
			state < len(tcpStates) {
			s.State, sockets["socket:["+columns[inode]+"]"] = tcpStates[state], s
		}
	}
	return sockets
}

// parseResidency reads the format of /proc/PID/smaps.
func parseResidency(text string) []Residency {
	var resident []Residency
	var current Mapping
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, " ")
		// ZGC maps its heap several times, and only the proportional size counts such pages once.
		wanted := "Rss:"
		if current.Shared && current.Writable {
			wanted = "Pss:"
		}
		if !strings.HasSuffix(key, ":") {
			if mappings, err := parseMaps(line); err == nil {
				current = mappings[0]
			}
		} else if key == wanted {
			if kilobytes, _ := strconv.ParseInt(strings.Trim(value, " kB\n"), 10, 64); kilobytes > 0 {
				resident = append(resident, Residency{current.Range, kilobytes << 10})
			}
		}
	}
	return resident
}
