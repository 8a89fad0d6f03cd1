package look

import (
	"slices"
	"strings"
	"time"
)

// A Library serves HTTP requests or runs SQL.
type Library string

// The libraries whose work can be read.
const (
	Tomcat     Library = "Tomcat"
	Jetty      Library = "Jetty"
	JDKServer  Library = "the JDK's server"
	H2         Library = "H2"
	PostgreSQL Library = "PostgreSQL"
	MariaDB    Library = "MariaDB"
)

// A Request is an HTTP request or an SQL statement that a thread is working on.
type Request struct {
	Library Library
	// Text is a method and a path, or a statement. It is empty if it could not be found.
	Text string
	// Query and Values may be private.
	Query  string
	Values []string
	// Age is 0 where the library does not record it.
	Age time.Duration
}

// atWork has the starts of the calls that a library is in only while it works on one request.
var atWork = []struct {
	Library
	calls []string
}{
	{
		Tomcat, []string{
			"org.apache.catalina.connector.CoyoteAdapter.service", "org.apache.catalina.connector.CoyoteAdapter.asyncDispatch",
		},
	},
	{Jetty, []string{"org.eclipse.jetty.server.Server.handle"}},
	{JDKServer, []string{"com.sun.net.httpserver.Filter$Chain.doFilter"}},
	{H2, []string{"org.h2.command.Command.execute", "org.h2.command.CommandRemote.execute"}},
	{PostgreSQL, []string{"org.postgresql.jdbc.PgStatement.execute"}},
	{MariaDB, []string{
		"org.mariadb.jdbc.internal.protocol.AbstractQueryProtocol.execute",
		"org.mariadb.jdbc.client.impl.StandardClient.execute",
	}},
}

// ServesHTTP is false for the libraries of SQL.
func (l Library) ServesHTTP() bool { return l == Tomcat || l == Jetty || l == JDKServer }

// LibrariesAtWork has those of HTTP first.
func LibrariesAtWork(frames []Frame) (libraries []Library) {
	for _, library := range atWork {
		if slices.ContainsFunc(frames, func(f Frame) bool { return isAnyOf(f, library.calls) }) {
			libraries = append(libraries, library.Library)
		}
	}
	return libraries
}

func isAnyOf(f Frame, calls []string) bool {
	return slices.ContainsFunc(calls, func(call string) bool {
		method, isOfClass := strings.CutPrefix(call, f.Class)
		return isOfClass && len(method) > 1 && method[0] == '.' && strings.HasPrefix(f.Method, method[1:])
	})
}
