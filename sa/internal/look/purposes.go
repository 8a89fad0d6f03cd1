package look

import (
	"regexp"
	"slices"
	"strings"
)

// Why a thread waits is nowhere recorded. These functions go by the names that programmers give their methods.

// borrowers are the starts of the names that pools of connections and other things give to the method that lends one.
var borrowers = []string{
	"borrow", "lease", "checkout", "checkOut", "acquire", "getConnection", "obtainConnection", "takeConnection",
	"getResource", "getPoolEntry", "allocate",
}

// Borrows reports whether a thread waits to be lent something. That tells it from a consumer on an empty queue.
func Borrows(frames []Frame) bool {
	const poolFrames = 4
	own := OwnDepth(frames)
	return slices.ContainsFunc(frames[own:min(len(frames), own+poolFrames)], func(f Frame) bool {
		return IsOwn(f) && HasAnyPrefix(f.Method, borrowers...)
	})
}

// Streams reports whether a thread reads from a stream that another fills, as the body of an HTTP response is.
func Streams(frames []Frame) bool {
	const streamFrames = 12
	return slices.ContainsFunc(frames[:min(len(frames), streamFrames)], func(f Frame) bool {
		return f.Method == "read" && strings.HasSuffix(f.Class, "InputStream") && f.Class != "java.io.PipedInputStream"
	})
}

// Handshakes reports whether a thread reads what ought to come at once, and so is no long poll:
// the first answer on a new connection, or random bytes.
func Handshakes(frames []Frame) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool {
		return HasAnyPrefix(f.Method, "startHandshake", "performInitialHandshake", "doTunneling", "readSocksReply") ||
			f.Class == "java.sql.DriverManager" || f.Class == "java.security.SecureRandom" ||
			f.Method == "connect" && strings.HasSuffix(f.Class, "Driver")
	})
}

var (
	// deed matches the names of methods that hand something over, or finish it.
	deed = regexp.MustCompile(`^(blocking|do|sync)?(?i:send|write|flush|commit|queue|submit|close)([A-Z]|$)`)
	// lookout matches those of methods that wait for something to do, such as writeLoop and waitForFrames.
	lookout = regexp.MustCompile(`(?i:loop|next|pending|queued|forever|work|task|idle|take|poll|^waitFor|^run|^main)`)
)

var idling = regexp.MustCompile(`(?i)next|work|task|job|idle|request|message|signal|resume|start|release|input|^a?wait$`)

// LooksOut reports whether the method that a thread waits in is named for waiting until there is something to do.
func LooksOut(frames []Frame) bool { return idling.MatchString(frames[OwnDepth(frames)].Method) }

// Delivers reports whether a thread waits in the midst of a call that ought to be brief, as the names of its methods tell.
func Delivers(frames []Frame) bool {
	const libraryFrames = 4
	own := frames[OwnDepth(frames):]
	for _, f := range own[:min(len(own), libraryFrames)] {
		if !IsOwn(f) || lookout.MatchString(f.Method) {
			return false
		}
		if deed.MatchString(f.Method) {
			return true
		}
	}
	return false
}

// Expects reports whether a thread is in a method that is named for waiting until something has happened.
func Expects(frames []Frame) bool {
	const helperFrames = 2
	own := frames[OwnDepth(frames):]
	return slices.ContainsFunc(own[:min(len(own), helperFrames)], func(f Frame) bool {
		return IsOwn(f) && StartsWithWord(f.Method, "wait", "await", "blocking", "retry", "ensure", "connect") ||
			IsOwn(f) && Stops([]Frame{f})
	})
}

// Asks reports whether a thread waits in a call that is named for getting one answer.
func Asks(frames []Frame) bool {
	// The frames of a library's future tell nothing, and a reactive one is often blocked on to keep a server alive.
	i := slices.IndexFunc(frames, IsCaller)
	return i >= 0 && StartsWithWord(frames[i].Method, "get", "connect", "open", "init", "initialize", "load", "lookup",
		"resolve", "fetch", "query", "request", "register")
}

// Queries reports whether a thread is in a statement or a commit of JDBC, which is never a long poll.
func Queries(frames []Frame) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool {
		switch f.Method {
		case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate", "executeBatch":
			return strings.HasSuffix(f.Class, "Statement") || strings.HasSuffix(f.Class, "StatementImpl")
		case "commit", "rollback":
			return strings.HasSuffix(f.Class, "Connection") || strings.HasSuffix(f.Class, "ConnectionImpl")
		}
		return false
	})
}

var answerCall = regexp.MustCompile(
	`^((wait|await|get)\w*|read|receive)(Response|Reply|Result|Completion|Answer|Acks?|Confirms?|Confirmation)$`)

// AwaitsAnswer reports whether a thread waits in a call such as waitForResponse.
func AwaitsAnswer(frames []Frame) bool {
	const helperFrames = 4
	own := 0
	for _, f := range frames {
		if answerCall.MatchString(f.Method) {
			return true
		}
		if IsOwn(f) {
			if own++; own == helperFrames {
				break
			}
		}
	}
	return false
}

// ReadsResponse reports whether a thread reads the head of an HTTP response, in the JDK's client, Apache's or OkHttp.
func ReadsResponse(frames []Frame) bool {
	methods := []string{"parseHTTP", "receiveResponseHeader", "readStatusLine", "readResponseHeaders"}
	return slices.ContainsFunc(frames, func(f Frame) bool { return slices.Contains(methods, f.Method) })
}

// IsHTTPClient reports whether a frame is of Apache's client or of OkHttp.
func IsHTTPClient(f Frame) bool {
	return HasAnyPrefix(f.Class, "org.apache.http.", "org.apache.hc.", "org.apache.commons.httpclient.", "okhttp3.", "okio.")
}

var watching = regexp.MustCompile(`(?i)poll|watch|subscri|listen|stream|event|update|follow|tail|comet|receive`)

// Watches reports whether a thread, or a method of the program that it is in, is named for waiting on news.
func Watches(t *Thread) bool {
	return watching.MatchString(t.Name) || slices.ContainsFunc(t.Frames, func(f Frame) bool {
		return IsOwn(f) && !IsHTTPClient(f) && watching.MatchString(SimpleName(f.Class)+"."+f.Method)
	})
}

// stopCall leaves out such names as closeIdleConnections and shutdownListener, which wait by design.
var stopCall = regexp.MustCompile(
	`^(stop|shutdown|close|dispose|destroy|disconnect|do(Stop|Shutdown|Close))(Now|All|Internal|Impl|Quietly|Gracefully|0)?$`)

// Stops reports whether a thread is in a call that stops or closes something.
func Stops(frames []Frame) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool {
		return IsOwn(f) && stopCall.MatchString(f.Method)
	})
}
