package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/look"
)

// unaccepted finds a listener whose connections pile up in the kernel. That needs no knowledge of the server.
func (q *inquiry) unaccepted() {
	if len(q.Findings) > 0 || !q.watched() || q.last.Kernel == nil {
		return
	}
	for _, file := range q.last.Kernel.Files {
		listener := file.Socket
		if listener == nil || listener.State != "LISTEN" || listener.Unread == 0 ||
			q.ownConnections(listener.Local.Port()) >= listener.Unread {
			continue
		}
		least := int64(1)
		grows := q.throughout(func(l *look.Look) bool {
			then := look.FileOf(l.Kernel, file.FD).Socket
			if then == nil || then.Unread < least {
				return false
			}
			least = then.Unread
			return true
		})
		if grows && !q.anyAccepted() && !slices.ContainsFunc(q.last.Threads, q.lacksProcessor) {
			q.addUnaccepted(file.FD)
		}
	}
}

// lacksProcessor reports whether a thread is ready to run and hardly does, as an acceptor may be on an overloaded machine.
func (q *inquiry) lacksProcessor(t thread) bool {
	return !t.Hidden && q.last.Task(t).State == "R" && q.run(t).CPU < q.window()/10
}

// ownConnections counts those from the process to a port of its own, which nobody outside waits for.
func (q *inquiry) ownConnections(port uint16) (n int64) {
	for _, file := range q.last.Kernel.Files {
		if file.Socket != nil && file.Socket.Remote.Port() == port {
			n++
		}
	}
	return n
}

// anyAccepted reports whether the process has got a new socket since the first look.
func (q *inquiry) anyAccepted() bool {
	return !q.throughout(func(l *look.Look) bool {
		for _, file := range l.Kernel.Files {
			if strings.HasPrefix(file.Path, "socket:") && look.FileOf(q.looks[0].Kernel, file.FD).Path != file.Path {
				return false
			}
		}
		return true
	})
}

func (q *inquiry) addUnaccepted(fd int) {
	if q.window() < Patience {
		q.lookAgain(lookGap)
	}
	listener := look.FileOf(q.last.Kernel, fd).Socket
	f := Finding{
		Kind: Stall, Severity: Warning, Next: []string{"stack TARGET --group", "exceptions TARGET"},
		Summary: fmt.Sprintf("nothing accepts the %s to %v",
			count(int(listener.Unread), "waiting connection"), listener.Local),
		Evidence: []string{fmt.Sprintf("None was accepted in the %s that the JVM was watched.", seconds(q.window()))},
	}
	suspects := q.midWork()
	if len(suspects) == 0 {
		f.Evidence = append(f.Evidence, "No thread is in the middle of work, so the one that accepted them may have ended.")
	}
	for _, threads := range suspects[:min(len(suspects), maxNamed)] {
		f.Threads = append(f.Threads, threads...)
		f.Evidence = append(f.Evidence, q.sentence(threads), "  "+place(threads[0].Frames))
	}
	q.add(f)
}
