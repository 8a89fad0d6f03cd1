package jdwp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"example.com/jvmsa/sa/internal/host"
)

// A Session answers one client.
type Session interface {
	// FirstThread is the one that the client opens at.
	FirstThread() ID
	// Answer writes a command's reply, or returns an [Error]. Any other error reaches the client as Internal.
	Answer(command Command, in *Reader, out *Writer) error
}

// ErrGoodbye is what Answer returns to end the connection after its reply.
var ErrGoodbye = errors.New("the client has said goodbye")

// Listen takes a port of 127.0.0.1, and no other address, since the protocol has no passwords. Port 0 is any free one.
func Listen(port int) (*net.TCPListener, error) {
	return net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

// Serve gives each client a session, until ctx ends. note is told why one was sent away, from any goroutine.
func Serve(ctx context.Context, listener *net.TCPListener, newSession func() Session, note func(error)) error {
	var clients sync.WaitGroup
	defer clients.Wait()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(serving, func() { listener.Close() })
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return firstCause(ctx, err)
		}
		// Before any goroutine is spent on it, so that another user cannot use up the descriptors.
		if err := admit(conn); err != nil {
			conn.Close()
			note(fmt.Errorf("a client was refused: %w", err))
			continue
		}
		clients.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(serving, func() { conn.Close() })()
			if err := serveClient(conn, newSession); errors.Is(err, ErrMalformed) || errors.Is(err, errHandshake) {
				note(fmt.Errorf("a client was disconnected: %w", err))
			}
		})
	}
}

func firstCause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// admit lets in this program's user, the one who ran sudo for it, and root, who could read its memory anyway.
// kubectl port-forward connects as root.
func admit(conn *net.TCPConn) error {
	if runtime.GOOS != "linux" {
		return nil
	}
	uid, found := host.SocketOwner(conn.RemoteAddr().(*net.TCPAddr).AddrPort(), conn.LocalAddr().(*net.TCPAddr).AddrPort())
	switch self := os.Geteuid(); {
	case !found:
		return errors.New("it has gone, or the kernel does not say whose it is")
	case uid == self, uid == 0, self == 0 && strconv.Itoa(uid) == os.Getenv("SUDO_UID"):
		return nil
	}
	return fmt.Errorf("it belongs to another user, uid %d", uid)
}

const (
	handshake     = "JDWP-Handshake"
	handshakeTime = time.Minute
)

var errHandshake = errors.New("it does not speak JDWP")

func serveClient(conn net.Conn, newSession func() Session) error {
	greeting := make([]byte, len(handshake))
	_ = conn.SetReadDeadline(time.Now().Add(handshakeTime)) // on a closed connection the read fails too
	if _, err := io.ReadFull(conn, greeting); err != nil {
		return err
	}
	if string(greeting) != handshake {
		return errHandshake
	}
	_ = conn.SetReadDeadline(time.Time{})
	if _, err := conn.Write(greeting); err != nil {
		return err
	}
	return Converse(bufio.NewReader(conn), conn, newSession())
}

// Converse answers the commands that follow a handshake. It always ends with an error, which may be io.EOF.
func Converse(r io.Reader, w io.Writer, session Session) error {
	err := writeStart(w, session.FirstThread())
	for err == nil {
		err = answerNext(r, w, session)
	}
	return err
}

func answerNext(r io.Reader, w io.Writer, session Session) error {
	h, data, err := readCommand(r)
	if err != nil {
		return err
	}
	in, out := NewReader(data), &Writer{}
	code := Internal
	switch err := session.Answer(h.command(), in, out); {
	case in.Err != nil:
		return in.Err
	case err == nil:
		return writeReply(w, h.Serial, 0, out.data)
	case errors.Is(err, ErrGoodbye):
		return errors.Join(err, writeReply(w, h.Serial, 0, nil))
	default:
		errors.As(err, &code)
		return writeReply(w, h.Serial, code, nil)
	}
}
