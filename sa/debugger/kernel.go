package debugger

import "time"

// A Kernel is what the kernel knows of why a process may not go on. A snapshot keeps it, so its keys are a stored format.
// Whatever the kernel would not tell is empty.
type Kernel struct {
	// Clock is the process's monotonic clock.
	Clock time.Duration     `json:"clock,omitempty"`
	Tasks map[ThreadID]Task `json:"tasks,omitempty"`
	// Files are those of Resources.
	Files  []OpenFile `json:"-"`
	Limits []Limit    `json:"limits,omitempty"`
	// Frozen is the directory of the cgroup that has frozen the process.
	Frozen string `json:"frozen,omitempty"`
	// Neighbours are filled in by ReadNeighbours, and in a snapshot.
	Neighbours []Neighbour `json:"neighbours,omitempty"`
}

// A Task is the scheduler's account of a thread.
type Task struct {
	// State is the letter that ps shows.
	State string `json:"state"`
	// Rests counts the times that it gave up the processor to wait.
	Rests int64 `json:"rests"`
	// CPU is the time that it ran, and Queued the time that it waited for a processor.
	CPU    time.Duration `json:"cpu,omitempty"`
	Queued time.Duration `json:"queued,omitempty"`
	// Asleep is the time since it last ran. Stopping a process runs all its threads.
	Asleep time.Duration `json:"asleep,omitempty"`
	// The rest is set only in state D, where no debugger can stop it. Function is the kernel's own that it sleeps in.
	Name     string `json:"name,omitempty"`
	Function string `json:"function,omitempty"`
	Call     *Call  `json:"call,omitempty"`
}

// A Resource is something of which the kernel gives a process only so much.
type Resource string

// The resources. ContainerMemory leaves out the page cache that the kernel can drop.
const (
	Descriptors     Resource = "descriptors"
	UserThreads     Resource = "user-threads"
	ContainerTasks  Resource = "container-tasks"
	MemoryMappings  Resource = "mappings"
	ContainerMemory Resource = "container-memory"
)

// A Limit is how much of a resource is used, and how much may be.
type Limit struct {
	Of   Resource `json:"of"`
	Used int64    `json:"used"`
	Most int64    `json:"most"`
}

// A Neighbour is a descendant of a process, or another process that shares a pipe with it or holds a lock that it waits for.
type Neighbour struct {
	PID int `json:"pid"`
	// Alias is its pid in the innermost namespace.
	Alias  int `json:"alias,omitempty"`
	Parent int `json:"parent,omitempty"`
	// Name is the program's, cut to 15 bytes.
	Name  string `json:"name"`
	State string `json:"state,omitempty"`
	// Call is what its first thread is blocked in, and File what that call's descriptor is open on.
	Call  *Call     `json:"call,omitempty"`
	File  string    `json:"file,omitempty"`
	Pipes []PipeEnd `json:"pipes,omitempty"`
	// Locks means that it holds a lock on a file for which the process waits.
	Locks bool `json:"locks,omitempty"`
}

// A PipeEnd is a descriptor that is open on a pipe.
type PipeEnd struct {
	FD int `json:"fd"`
	// Path is as in "pipe:[123]".
	Path   string `json:"path"`
	Writes bool   `json:"writes,omitempty"`
}

// A Call is a system call in which a thread is blocked.
type Call struct {
	// Name is that of its family: "read" stands for readv and recvfrom too.
	Name string `json:"name"`
	// FD is -1 for a call that is not on one descriptor.
	FD int `json:"fd"`
	// Writes is set for a poll that waits for room.
	Writes bool `json:"writes,omitempty"`
	// Path is the file that is being opened.
	Path string `json:"path,omitempty"`
	// Timed is set for a futex or a poll with a timeout. Deadline is when that ends by the monotonic clock, if known.
	Timed    bool          `json:"timed,omitempty"`
	Deadline time.Duration `json:"deadline,omitempty"`
	// Holder is the thread that holds the mutex, or that is being joined, if a futex is one of glibc's for those.
	// It is as the process numbers its threads, and must be checked against them.
	Holder ThreadID `json:"holder,omitempty"`
	Joins  bool     `json:"joins,omitempty"`
}

// ReadKernel returns nil for a core that is not a snapshot. It does not stop a process.
func ReadKernel(target Target) *Kernel {
	if p, live := target.(*process); live {
		return p.kernel()
	}
	c, _ := target.(*core)
	if c == nil || c.snapshot == nil {
		return nil
	}
	var kernel Kernel
	if c.snapshot.Kernel != nil {
		kernel = *c.snapshot.Kernel
	}
	if c.snapshot.Resources != nil {
		kernel.Files = c.snapshot.Resources.Files
		// An older snapshot has no Kernel, but it has this one limit.
		if group := c.snapshot.Resources.Cgroup; c.snapshot.Kernel == nil && group != nil && group.Tasks > 0 {
			kernel.Limits = []Limit{{ContainerTasks, int64(len(c.snapshot.Threads)), group.Tasks}}
		}
	}
	return &kernel
}

// ReadFiles is ReadKernel, but that of a process it reads only the files.
func ReadFiles(target Target) *Kernel {
	if p, live := target.(*process); live {
		return &Kernel{Files: p.openFiles()}
	}
	return ReadKernel(target)
}

// ReadTasks is the quick part of ReadKernel, for a process.
func ReadTasks(target Target) map[ThreadID]Task {
	if p, live := target.(*process); live {
		return p.tasks()
	}
	return nil
}

// ReadSleeps fills in how long each task has been Asleep, if the target is a process.
func (k *Kernel) ReadSleeps(target Target) {
	if p, live := target.(*process); live {
		p.addSleeps(k.Tasks)
	}
}

// ReadNeighbours looks through all processes, if the target is one. The first that it lists is the target itself.
func (k *Kernel) ReadNeighbours(target Target) {
	if p, live := target.(*process); live {
		k.Neighbours = p.neighbours()
	}
}
