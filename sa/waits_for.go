package sa

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/analysis"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/runtime"
)

// A WaitsFor is what keeps a thread from running.
type WaitsFor struct {
	// Kind is "monitor", "lock", "permit", "room", "item", "result", "input", "output", "collection" and so on.
	Kind string `json:"kind"`
	// Text is all of it, in words that follow the thread's name.
	Text string `json:"text"`
	// Object is the one that the program uses, where that was found: a Semaphore, and not its Sync.
	Object *runtime.Object `json:"object,omitempty"`
	// Name is the object's, as in "Shop.pool.permits".
	Name  string `json:"name,omitempty"`
	Owner *Ref   `json:"owner,omitempty"`
	// FD is the descriptor of a wait in the kernel.
	FD *int `json:"fd,omitempty"`
}

// A waitReader describes waits in two steps, since the kernel's part needs no stopped target. A nil one describes none.
type waitReader struct {
	*JVM
	variables analysis.Variables
	read      func(*runtime.JavaThread) *look.Thread
	pending   map[*look.Thread]*WaitsFor
}

func (j *JVM) newWaitReader() *waitReader {
	return &waitReader{JVM: j, variables: analysis.ReadVariables(j.target, j.tables), pending: map[*look.Thread]*WaitsFor{}}
}

// of returns a description that lacks the kernel's part until finish. What it cannot read is left out, and is no
// gap in a list of threads.
func (r *waitReader) of(m *moment, thread runtime.Thread) *WaitsFor {
	if r == nil || thread.Java() == nil {
		return nil
	}
	if r.read == nil {
		subject := analysis.NewSubject(r.target, m.stop, m.vm, m.model, nil, func(string, error) {})
		subject.Variables = r.variables
		r.read = subject.Waits()
	}
	seen := r.read(thread.Java())
	if seen == nil || seen.Wait == nil {
		return nil
	}
	if r.pending[seen] == nil {
		r.pending[seen] = new(waitsFor(seen, nil))
	}
	return r.pending[seen]
}

func (r *waitReader) finish() {
	if r == nil {
		return
	}
	var waits []*look.Wait
	for t := range r.pending {
		waits = append(waits, t.Wait)
	}
	var kernel *debugger.Kernel
	if slices.ContainsFunc(waits, func(w *look.Wait) bool { return w.FD >= 0 || w.For == look.Child }) {
		kernel = debugger.ReadFiles(r.target)
	}
	if kernel != nil && slices.ContainsFunc(waits, func(w *look.Wait) bool { return w.NeedsNeighbours(kernel) }) {
		kernel.ReadNeighbours(r.target)
	}
	for t, described := range r.pending {
		*described = waitsFor(t, kernel)
	}
}

func waitsFor(t *look.Thread, kernel *debugger.Kernel) WaitsFor {
	w := t.Wait
	described := WaitsFor{Kind: string(w.For), Text: t.Doing(kernel), Name: w.On.Name}
	if w.On.Address != 0 {
		described.Object = &runtime.Object{Address: w.On.Address, Class: w.On.Class, Mirrors: w.On.Mirrors}
	}
	if owner := t.Owner(); owner != nil {
		described.Owner = &Ref{owner.ID, owner.Name}
	}
	if w.FD >= 0 {
		described.FD = &w.FD
	}
	return described
}

// sharedWait is what all of a group wait for, given that of the threads so far and that of one more.
func sharedWait(shared, one *WaitsFor) *WaitsFor {
	const various = ", or for another like it"
	if shared == nil || one == nil || shared == one || shared.Text == one.Text || strings.HasSuffix(shared.Text, various) {
		return shared
	}
	return &WaitsFor{Kind: shared.Kind, Text: shared.Text + various}
}
