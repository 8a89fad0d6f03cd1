package analysis

import (
	"slices"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/look"
	"example.com/jvmsa/sa/internal/oops"
	"example.com/jvmsa/sa/runtime"
)

// A requestKind says how to read one library's work.
type requestKind struct {
	// from has, for a class that a frame may hold, the fields that lead to what read takes.
	// Compiled code drops what it has finished with, so there are several.
	from map[string]string
	read func(*Subject, oops.Object) look.Request
}

var requestKinds = map[look.Library]requestKind{
	look.Tomcat: {map[string]string{
		"org.apache.coyote.Request": "", "org.apache.catalina.connector.Request": "coyoteRequest",
		"org.apache.coyote.AbstractProcessor": "request",
	}, (*Subject).tomcatRequest},
	look.Jetty: {map[string]string{
		"org.eclipse.jetty.server.HttpChannel": "_request", "org.eclipse.jetty.server.HttpConnection": "_channel._request",
	}, (*Subject).jettyRequest},
	look.JDKServer: {map[string]string{
		"sun.net.httpserver.HttpExchangeImpl": "impl", "sun.net.httpserver.ServerImpl$Exchange": "tx",
	}, (*Subject).jdkRequest},
	look.H2: {
		map[string]string{"org.h2.command.Command": "", "org.h2.command.CommandRemote": ""}, (*Subject).h2Statement,
	},
	look.PostgreSQL: {map[string]string{"org.postgresql.jdbc.PgStatement": ""}, (*Subject).postgresStatement},
	look.MariaDB: {map[string]string{
		"org.mariadb.jdbc.internal.com.read.dao.Results": "", "org.mariadb.jdbc.MariaDbStatement": "results",
	}, (*Subject).mariaStatement},
}

// Requests returns what a thread is working on, with an HTTP request before its SQL.
func (s *Subject) Requests(t *runtime.JavaThread) (requests []look.Request) {
	frames := s.frames(t)
	for _, library := range look.LibrariesAtWork(frames) {
		request := s.requestIn(frames, requestKinds[library])
		request.Library = library
		requests = append(requests, request)
	}
	return requests
}

func (s *Subject) httpRequestOf(t thread) string {
	if requests := s.Requests(t); len(requests) > 0 && requests[0].Library.ServesHTTP() {
		return requests[0].Text
	}
	return ""
}

func (s *Subject) requestIn(frames []runtime.Frame, kind requestKind) look.Request {
	for _, f := range frames {
		if !isOfLibrary(f, kind) {
			continue
		}
		for _, addr := range f.Objects() {
			held, _ := s.model.Object(addr) // a running frame's words are only guesses
			for k := held.Klass; k != nil; k = k.Super {
				if path, leads := kind.from[k.Name]; leads {
					if request := kind.read(s, s.object(follow(held, path))); request.Text != "" {
						return request
					}
				}
			}
		}
	}
	return look.Request{}
}

// isOfLibrary keeps to its own frames, since the application's may hold an earlier request or another statement.
func isOfLibrary(f runtime.Frame, kind requestKind) bool {
	for class := range kind.from {
		if parts := strings.SplitAfterN(class, ".", 3); strings.HasPrefix(f.Class, parts[0]+parts[1]) {
			return true
		}
	}
	return false
}

// follow takes fields with dots between them.
func follow(o oops.Object, path string) oops.Value {
	v := oops.ValueOf(o, nil)
	for field := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		v = v.Get(field)
	}
	return v
}

// textAt takes the first path that this release of a library has.
func (s *Subject) textAt(o oops.Object, paths ...string) string {
	for _, path := range paths {
		if text := s.text(follow(o, path)); text != "" {
			return text
		}
	}
	return ""
}

// httpRequest takes the parameters of a path, such as a session's id, as part of the query.
func httpRequest(method, path, query string, age time.Duration) look.Request {
	if method == "" || path == "" {
		return look.Request{}
	}
	if query != "" {
		query = "?" + query
	}
	if at := strings.IndexByte(path, ';'); at >= 0 {
		path, query = path[:at], path[at:]+query
	}
	return look.Request{Text: method + " " + path, Query: query, Age: age}
}

// sinceNanos takes a value of System.nanoTime, and sinceMillis one of System.currentTimeMillis.
func (s *Subject) sinceNanos(start oops.Value) time.Duration {
	if nanos := time.Duration(s.number(start)); nanos > 0 && s.clock() > 0 {
		return max(s.clock()-nanos, 1)
	}
	return 0
}

func (s *Subject) sinceMillis(start oops.Value) time.Duration {
	// The time of any other core is only that of its file.
	if millis := int64(s.number(start)); millis > 0 && s.Kernel != nil {
		return max(s.target.Time().Sub(time.UnixMilli(millis)), 1)
	}
	return 0
}

func (s *Subject) tomcatRequest(r oops.Object) look.Request {
	part := func(field string) string {
		message := s.object(r.Get(field))
		chunk := s.object(message.Get("byteC"))
		// MessageBytes.T_BYTES
		const inBytes = 2
		if s.number(message.Get("type")) != inBytes {
			return s.text(message.Get("strValue"))
		}
		start, end, buffer := s.number(chunk.Get("start")), s.number(chunk.Get("end")), s.object(chunk.Get("buff"))
		data, _ := buffer.Elements(max(0, end)) // then the request is a gap
		return string(data[max(0, min(start, len(data))):])
	}
	method := part("methodMB") + s.text(r.Get("method"))
	return httpRequest(method, part("uriMB"), part("queryMB"),
		s.sinceNanos(r.Get("startTimeNanos"))+s.sinceMillis(r.Get("startTime")))
}

func (s *Subject) jettyRequest(r oops.Object) look.Request {
	return httpRequest(s.textAt(r, "_metaData._method"), s.textAt(r, "_metaData._uri._path"),
		s.textAt(r, "_metaData._uri._query"),
		s.sinceMillis(r.Get("_timeStamp")))
}

func (s *Subject) jdkRequest(exchange oops.Object) look.Request {
	return httpRequest(s.textAt(exchange, "method"), s.textAt(exchange, "uri.path"), s.textAt(exchange, "uri.query"),
		s.sinceMillis(follow(exchange, "connection.reqStartedTime")))
}

func (s *Subject) h2Statement(command oops.Object) look.Request {
	parameters := follow(command, "prepared.parameters")
	if command.Has("parameters") {
		parameters = command.Get("parameters")
	}
	return look.Request{
		Text: s.textAt(command, "sql"), Age: s.sinceNanos(command.Get("startTimeNanos")),
		Values: s.boundValues(parameters, "value.value"),
	}
}

// postgresStatement reads the first of those that the connection has sent, and has no answer to.
func (s *Subject) postgresStatement(statement oops.Object) look.Request {
	request := look.Request{Values: s.boundValues(follow(statement, "preparedParameters.paramValues"), "")}
	s.each(s.object(follow(statement, "connection.queryExecutor.pendingExecuteQueue")), func(sent oops.Object) bool {
		request.Text = s.textAt(sent, "query.nativeQuery.nativeSql")
		return false
	})
	if request.Text == "" {
		request.Text = s.textAt(statement, "preparedQuery.query.nativeQuery.nativeSql")
	}
	return request
}

func (s *Subject) mariaStatement(results oops.Object) look.Request {
	return look.Request{
		Text: s.textAt(results, "sql"), Values: s.boundValues(results.Get("parameters"), "stringValue", "value"),
	}
}

// boundValues shows each by the first path that it has, or else as it is.
func (s *Subject) boundValues(list oops.Value, paths ...string) (values []string) {
	const most = 100
	show := func(v oops.Value) bool {
		holder, _ := v.Object() // then it shows as unreadable
		if i := slices.IndexFunc(paths, func(path string) bool { return follow(holder, path).Err() == nil }); i >= 0 &&
			v.Err() == nil {
			v = follow(holder, paths[i])
		}
		values = append(values, inspect.Brief(v, 1))
		return len(values) < most
	}
	switch all := s.object(list); {
	case all.IsNull():
	case all.Klass.IsArray():
		length, _ := all.Length() // then it has none
		for i := range min(length, most) {
			show(all.At(i))
		}
	default:
		s.fieldGap(all.Entries(func(e oops.Entry) bool { return show(e.Value) }))
	}
	return values
}
