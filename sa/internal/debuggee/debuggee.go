// Package debuggee answers a debugger's questions from one moment of a JVM, as if that JVM were suspended for good.
package debuggee

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/model"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A Heap answers what takes a pass over all reachable objects.
type Heap interface {
	// Instances are of exactly that class. A limit of 0 is none.
	Instances(class *oops.Klass, limit int) ([]oops.Object, error)
	Counts() (map[*oops.Klass]int, error)
	Referrers(oops.Object) ([]oops.Object, error)
}

// A Subject is the moment to serve.
type Subject struct {
	Model   *model.Model
	VM      *runtime.VM
	Version runtime.Version
	Heap    Heap
	// FirstThread is the id of the Java thread that clients open at, if it is there.
	FirstThread int64
	// Contain makes an error of a panic in a call.
	Contain func(call func() error) error
	// Note is told what an answer lacks, which the protocol has no words for. It is told each thing once.
	Note func(error)
}

// A Debuggee is shared by its clients, and answers one command at a time.
type Debuggee struct {
	Subject
	mu         sync.Mutex
	properties map[string]string
	noted      map[string]bool
	types      typeTable
	threads    threadTable
	// monitors is made when first asked for.
	monitors map[debugger.Address]*monitor
}

// New lists the threads and classes, and leaves the rest until it is asked for.
func New(s Subject) (*Debuggee, error) {
	d := &Debuggee{Subject: s, noted: map[string]bool{}}
	var err error
	d.properties, err = s.VM.Properties()
	d.note("the system properties", err)
	d.listTypes()
	return d, d.listThreads()
}

// First is the thread that clients open at.
func (d *Debuggee) First() *runtime.JavaThread { return d.threads.first }

func (d *Debuggee) isDump() bool { return d.Model.Store != nil }

// maxNotes keeps a damaged heap from filling the terminal.
const maxNotes = 100

func (d *Debuggee) note(what string, err error) {
	if err == nil || len(d.noted) == maxNotes || d.Model.Err() != nil {
		return
	}
	if err = fmt.Errorf("%s: %w", what, err); !d.noted[err.Error()] {
		d.noted[err.Error()] = true
		d.Note(err)
	}
}

// A session has what one client has been given. An ID that it was not given is invalid, whatever is at that address.
type session struct {
	*Debuggee
	objects  map[jdwp.ID]oops.Object
	made     map[jdwp.ID]*madeObject
	lastMade jdwp.ID
	requests int
}

// NewSession may be called from any goroutine.
func (d *Debuggee) NewSession() jdwp.Session {
	return &session{Debuggee: d, objects: map[jdwp.ID]oops.Object{}, made: map[jdwp.ID]*madeObject{}}
}

func (s *session) FirstThread() jdwp.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.idOf(s.threads.firstObject)
}

// A request is one command. Its first error sticks, and replaces whatever has been written.
type request struct {
	*session
	in  *jdwp.Reader
	out *jdwp.Writer
	err error
}

func (r *request) fail(err error) { r.err = cmp.Or(r.err, err) }

// Answer refuses each command that the table lacks, which are those that would change something.
func (s *session) Answer(command jdwp.Command, in *jdwp.Reader, out *jdwp.Writer) error {
	answer := commands[command.Set][command.Number]
	if answer == nil {
		return jdwp.NotImplemented
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &request{session: s, in: in, out: out}
	err := s.Contain(func() error {
		answer(r)
		return r.err
	})
	if code := jdwp.Error(0); errors.As(err, &code) || errors.Is(err, jdwp.ErrGoodbye) {
		return err
	}
	s.note("a debugger's question has no answer", err)
	if debugger.KindOf(err) == debugger.Unreadable {
		return jdwp.InvalidObject
	}
	return err
}
