package sa

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/runtime"
)

// A Request is an HTTP request or an SQL statement that a thread is working on.
type Request struct {
	Thread Ref `json:"thread"`
	// Kind is "http" or "sql".
	Kind    string `json:"kind"`
	Library string `json:"library"`
	// Text is a method and a path, or a statement.
	Text string `json:"text"`
	// Values are those that are bound to a statement, if they were asked for.
	Values []string `json:"values,omitzero"`
	// Age is 0 where the library or the core does not record it.
	Age time.Duration `json:"ageNanos,omitempty"`
	// Gap says why there is no Text.
	Gap string `json:"gap,omitempty"`
}

// A RequestList is the result of Requests.
type RequestList struct {
	// Requests are by thread, with the thread whose work is oldest first.
	Requests []Request `json:"requests"`
	Partial
}

// RequestsOptions ask for what may be private.
type RequestsOptions struct {
	// Query adds to each path its query string, and Values adds to each statement those that are bound to it.
	Query, Values bool
}

// Requests lists what the threads of Tomcat, Jetty and the JDK's server are serving, and the SQL that they are running.
func (j *JVM) Requests(ctx context.Context, options RequestsOptions) (*RequestList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*RequestList, error) { return j.Requests(ctx, options) })
	}
	list, kernel := &RequestList{}, debugger.ReadKernel(j.target)
	oldest := map[Ref]time.Duration{}
	err := j.examineThreads(ctx, &list.Partial, func(m *moment) error {
		subject := j.subject(m)
		subject.Kernel = kernel
		return m.eachThread(Selection{Virtual: true}, func(t Thread, thread runtime.Thread) {
			for _, found := range subject.Requests(thread.Java()) {
				r := Request{
					Thread: Ref{t.ID, t.Name}, Kind: "sql", Library: string(found.Library), Text: found.Text, Age: found.Age,
				}
				if found.Library.ServesHTTP() {
					r.Kind = "http"
				}
				if options.Query {
					r.Text += found.Query
				}
				if options.Values {
					r.Values = found.Values
				}
				if r.Text == "" {
					r.Gap = fmt.Sprintf("the frames have dropped it, or sa does not know this version of %s", r.Library)
					m.Gaps = append(m.Gaps, "some requests: "+r.Gap)
				}
				list.Requests, oldest[r.Thread] = append(list.Requests, r), max(oldest[r.Thread], r.Age)
			}
		})
	})
	list.Gaps = withoutRepeats(list.Gaps)
	slices.SortStableFunc(list.Requests, func(a, b Request) int { return cmp.Compare(oldest[b.Thread], oldest[a.Thread]) })
	return whole(list, err)
}
