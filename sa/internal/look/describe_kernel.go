package look

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
)

// Counterpart names the other party of a wait on a socket or a child process, and is empty for any other wait.
func (w *Wait) Counterpart(k *debugger.Kernel) string {
	switch w.For {
	case Child:
		if w.Child == 0 {
			return "a child process"
		}
		return fmt.Sprint("child process ", w.Child)
	case Input, Output, Connect:
		if socket := FileOf(k, w.FD).Socket; w.Peer == "" && socket != nil {
			return socket.Remote.String()
		}
		return w.Peer
	}
	return ""
}

// FileOf finds an open file. It has no path where that is unknown.
func FileOf(k *debugger.Kernel, fd int) debugger.OpenFile {
	if k != nil {
		if i, found := slices.BinarySearchFunc(k.Files, fd, func(f debugger.OpenFile, fd int) int { return f.FD - fd }); found {
			return k.Files[i]
		}
	}
	return debugger.OpenFile{FD: fd}
}

// NeedsNeighbours reports whether other processes may explain a wait.
func (w *Wait) NeedsNeighbours(k *debugger.Kernel) bool {
	return w != nil && (w.For == Child || w.For == FileLock || isPipe(FileOf(k, w.FD).Path))
}

func isPipe(path string) bool { return strings.HasPrefix(path, "pipe:") }

// A kernelView words the waits that the kernel ends.
type kernelView struct{ *debugger.Kernel }

func (k kernelView) describe(w *Wait) string {
	peer := w.Counterpart(k.Kernel)
	switch {
	case w.For == Child:
		return "waits for " + peer + k.childDoing(w.Child)
	case w.For == Lookup:
		return "waits for the resolver to look up " + cmp.Or(w.Peer, "a name")
	case w.For == Connect:
		return "waits to connect to " + cmp.Or(peer, "its peer") + k.socketFacts(w.FD)
	case w.For == Accept:
		return "waits for a connection or a datagram" + k.socketFacts(w.FD)
	case w.For == Input && peer != "":
		return "waits for " + peer + " to send" + k.socketFacts(w.FD)
	case w.For == Output && peer != "":
		return "waits for " + peer + " to read what was sent" + k.socketFacts(w.FD)
	case w.For == Input:
		return "waits to read from " + k.descriptor(w.FD, false)
	case w.For == Output:
		return "is blocked writing to " + k.descriptor(w.FD, true)
	case w.For == FileLock:
		return "waits to lock " + k.descriptor(w.FD, false) + k.lockHolder()
	case w.For == Open && w.Call != nil:
		return "waits to open " + cmp.Or(w.Call.Path, "a file")
	case w.Call == nil:
		return "waits in native code"
	case w.FD >= 0:
		return "is blocked in " + w.Call.Name + " on " + k.descriptor(w.FD, false)
	}
	return "is blocked in " + w.Call.Name + ", in native code"
}

func (k kernelView) socketFacts(fd int) string {
	switch socket := FileOf(k.Kernel, fd).Socket; {
	case socket != nil && socket.State == "LISTEN":
		return fmt.Sprintf(" (descriptor %d, on %v)", fd, socket.Local)
	case socket != nil:
		return fmt.Sprintf(" (descriptor %d, %s, %d bytes unsent, %d unread)", fd, socket.State, socket.Unsent, socket.Unread)
	case fd >= 0:
		return fmt.Sprintf(" (descriptor %d)", fd)
	}
	return ""
}

func descriptorName(fd int) string {
	if standard := []string{"stdin", "stdout", "stderr"}; fd < len(standard) {
		return fmt.Sprintf("descriptor %d (%s)", fd, standard[fd])
	}
	return fmt.Sprint("descriptor ", fd)
}

func (k kernelView) descriptor(fd int, writes bool) string {
	switch path := FileOf(k.Kernel, fd).Path; {
	case fd < 0:
		return "a file or a socket"
	case path == "":
		return descriptorName(fd)
	case isPipe(path):
		return descriptorName(fd) + ", " + k.pipe(path, writes, true)
	default:
		return descriptorName(fd) + ", " + path
	}
}

// pipe describes one on which a call is blocked, and if asked what the process at its other end does.
func (k kernelView) pipe(path string, writes, withDoing bool) string {
	text := "an empty pipe"
	if writes {
		text = "a full pipe"
	}
	other, fd := k.otherEnd(path, writes)
	switch {
	case other == nil:
		return text
	case other == &k.Neighbours[0]:
		return fmt.Sprintf("%s whose other end is this JVM's descriptor %d", text, fd)
	}
	text += fmt.Sprintf(" whose other end is held by process %d (%s)", other.PID, other.Name)
	if withDoing {
		text += k.processDoing(other)
	}
	return text
}

// otherEnd prefers another process to the JVM.
func (k kernelView) otherEnd(path string, writes bool) (holder *debugger.Neighbour, fd int) {
	for i := range k.Neighbours {
		for _, end := range k.Neighbours[i].Pipes {
			if end.Path == path && end.Writes != writes {
				if holder, fd = &k.Neighbours[i], end.FD; i > 0 {
					return holder, fd
				}
			}
		}
	}
	return holder, fd
}

func (k kernelView) lockHolder() string {
	for _, n := range k.Neighbours {
		if n.Locks {
			return fmt.Sprintf(", which process %d (%s) has locked", n.PID, n.Name)
		}
	}
	return ""
}

func (k kernelView) childDoing(pid int) string {
	if child := k.child(pid); child != nil {
		return " (" + child.Name + ")" + k.processDoing(child)
	}
	return ""
}

func (k kernelView) child(pid int) *debugger.Neighbour {
	for i, n := range k.Neighbours {
		if n.Alias == pid && n.Parent == k.Neighbours[0].PID {
			return &k.Neighbours[i]
		}
	}
	return nil
}

// lastInLine passes over shells and the like, which only wait for a child of their own.
func (k kernelView) lastInLine(n *debugger.Neighbour) *debugger.Neighbour {
	for range k.Neighbours {
		i := slices.IndexFunc(k.Neighbours, func(other debugger.Neighbour) bool { return other.Parent == n.PID })
		if i <= 0 || n.Call == nil || n.Call.Name != "wait" {
			break
		}
		n = &k.Neighbours[i]
	}
	return n
}

func (k kernelView) processDoing(first *debugger.Neighbour) string {
	n, text := k.lastInLine(first), ", which "
	if n != first {
		text += fmt.Sprintf("waits for process %d (%s), which ", n.PID, n.Name)
	}
	switch {
	case n.State == "T":
		return text + "has been stopped by a signal"
	case n.State == "R":
		return text + "is running"
	case n.Call == nil || n.Call.FD < 0:
		return strings.TrimSuffix(text, ", which ")
	case n.Call.Name == "write" && isPipe(n.File):
		return text + "is blocked writing to its " + descriptorName(n.Call.FD) + ", " + k.pipe(n.File, true, false)
	case n.Call.Name == "read" && isPipe(n.File):
		return text + "waits to read from its " + descriptorName(n.Call.FD) + ", " + k.pipe(n.File, false, false)
	}
	return text + "is blocked in " + n.Call.Name + " on " + cmp.Or(n.File, descriptorName(n.Call.FD))
}

// AwaitsTheJVM reports whether a wait is for another process that is itself blocked on a pipe to the JVM.
func (w *Wait) AwaitsTheJVM(kernel *debugger.Kernel) bool {
	if kernel == nil {
		return false
	}
	k := kernelView{kernel}
	other := k.child(w.Child)
	if path := FileOf(kernel, w.FD).Path; isPipe(path) {
		other, _ = k.otherEnd(path, w.For == Output)
	}
	if other == nil || other == &k.Neighbours[0] {
		return false
	}
	// A child that only waits for its next order is idle, unless the JVM waits for it to end.
	other = k.lastInLine(other)
	if other.Call == nil || other.Call.Name != "write" && (other.Call.Name != "read" || w.For != Child || w.Routine) {
		return false
	}
	end, _ := k.otherEnd(other.File, other.Call.Name == "write")
	return end == &k.Neighbours[0]
}
