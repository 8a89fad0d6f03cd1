package look

import "time"

// Memory is the VM's own account of its memory, in bytes. A limit of 0 is none, or unknown.
type Memory struct {
	// HeapUsed includes garbage. HeapUsable is HeapLimit less what the collector keeps empty.
	HeapUsed, HeapLimit, HeapUsable int64
	// EdenUsed is the part of HeapUsed that no collection has seen yet.
	EdenUsed int64
	// Collecting means that objects are being moved just now.
	Collecting  bool
	Collections int
	// LastCause is that of the last collection.
	LastCause string
	// Pauses are the last collections in the VM's log, oldest first.
	Pauses []Pause
	// Uptime and TimeCollecting are 0 where they are not known exactly.
	Uptime, TimeCollecting time.Duration

	DirectUsed, DirectLimit int64
	MetaspaceLimit          int64
	// CodeFull means that the code cache has filled up, and that the VM has turned its compilers off.
	CodeFull  bool
	CodeLimit int64

	// Errors is what the VM has noted of OutOfMemoryErrors.
	Errors Errors
}

// A Pause is a collection, in time from the start of the JVM.
type Pause struct{ Start, End time.Duration }

// Errors are the traces that OutOfMemoryErrors leave outside the heap.
type Errors struct {
	// Logged are their entries in the VM's log of exceptions, if it HasLog.
	HasLog bool
	Logged []string
	// Counted says that the two counts are known. Other takes in every error that the VM throws but for metaspace.
	Counted          bool
	Metaspace, Other int
}

// HeapIs reports whether the heap is used to a share of its limit.
func (m Memory) HeapIs(share float64) bool {
	return m.HeapLimit > 0 && float64(m.HeapUsed) >= share*float64(m.HeapLimit)
}

// HeapQuestions are what only a pass over the heap can answer.
type HeapQuestions struct {
	// Errors asks for the OutOfMemoryErrors, and Retainer for what is live and what holds most of it.
	Errors, Retainer bool
	// Orphans asks which threads wait on something that nothing else can reach, and for the throwables.
	Orphans bool
	// Optional means that the answers would only adorn notes, so that they are worth no long pause.
	Optional bool
}

// Any reports whether anything is asked.
func (q HeapQuestions) Any() bool { return q.Errors || q.Retainer || q.Orphans }

// With adds other questions.
func (q HeapQuestions) With(other HeapQuestions) HeapQuestions {
	return HeapQuestions{q.Errors || other.Errors, q.Retainer || other.Retainer, q.Orphans || other.Orphans, q.Optional}
}

// Without leaves out other questions.
func (q HeapQuestions) Without(other HeapQuestions) HeapQuestions {
	return HeapQuestions{q.Errors && !other.Errors, q.Retainer && !other.Retainer, q.Orphans && !other.Orphans, q.Optional}
}

// HeapAnswers answer the questions that were Asked.
type HeapAnswers struct {
	Asked HeapQuestions
	// Throwables include those that await collection.
	Throwables []*Throwable
	// Retainer is nil if the heap could not be marked.
	Retainer *Retainer
	// Loaders are read along with the errors, if one is for metaspace. The kind with the most classes is first.
	Loaders []Loaders
	// Orphans has the ids of the threads that nothing can wake but an interrupt.
	// It is nil unless the whole heap could be marked.
	Orphans map[int64]bool
}

// A Throwable is an exception or error on the heap.
type Throwable struct {
	Address        Address
	Class, Message string
	Frames         []Frame
	Cause          *Throwable
}

// A Retainer is the objects that are most to blame for the heap's size.
type Retainer struct {
	// Object says what they are, and Holder what refers to them.
	Object, Holder string
	// Retained is its share of Live. Firm is what is live without the soft references, which the VM clears at need.
	Retained, Live, Firm int64
}

// Loaders are the class loaders of one class.
type Loaders struct {
	Class          string
	Count, Classes int
}
